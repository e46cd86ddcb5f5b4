uniform int pass; // 0 plain, 1 hidden highlights, 2 highlights, 3 ghosts of walls, 4 what is veiled

in ivec4 normal;
in vec2 uv;
in uvec4 colour;

out vec3 place;
out vec3 smoothNormal;
out vec2 pictureAt;
out vec4 tint;
flat out vec4 mark;
flat out vec2 wall; // whether this is one, and how far it has sunk

void main() {
    mark = cut.xyz == vec3(0.0) ? markOfPiece() : vec4(0.0);
    wall = vec2(cut.xz != vec2(0.0), sunk());
    place = pass == 3 ? position : lowered();
    smoothNormal = vec3(normal.xyz) / 127.0;
    pictureAt = vec2(uv.x, 1.0 - uv.y);
    tint = vec4(colour * colour) / 65025.0;
    bool isInPass = pass == 4 ? isVeiled() : !isVeiled() && (mark.a > 0.99) == (pass != 0);
    bool wanted = pass == 3 ? wall.y > 0.0 : isInPass && !isLiftedCeiling();
    gl_Position = wanted ? viewProjection * vec4(place, 1.0) : NOWHERE;
}
