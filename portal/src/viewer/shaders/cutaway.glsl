uniform mat4 viewProjection;
uniform vec3 eye;
uniform vec3 focus;
uniform vec2 storey; // the height of its floor, and that above which nothing is drawn
uniform float cutaway;
uniform highp int veil; // 0 none, 1 x-ray, 2 isolate
uniform sampler2D marks;

in vec3 position;
in vec4 cut;
in uint piece;

const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);
const float STUB_HEIGHT = 0.012;

// From 0 to 1 as this wall comes between the eye and the focus.
float sunk() {
    if (cut.xz == vec2(0.0)) return 0.0;
    float beyond = -sign(dot(cut.xyz, focus) - cut.w) * (dot(cut.xyz, eye) - cut.w);
    return cutaway * smoothstep(0.0, 0.05, beyond / distance(eye, focus));
}

bool isLiftedCeiling() {
    return cutaway * cut.y > 0.5 && cut.w > storey.x + 1.7 && eye.y > cut.w - 0.4;
}

vec3 lowered() {
    return vec3(position.x, mix(position.y, min(position.y, storey.x + STUB_HEIGHT), sunk()), position.z);
}

vec4 markOfPiece() {
    uvec2 size = uvec2(textureSize(marks, 0));
    if (piece / size.x >= size.y) return vec4(0.0);
    return texelFetch(marks, ivec2(piece % size.x, size.y - 1u - piece / size.x), 0);
}

bool isVeiled() {
    return veil != 0 && markOfPiece().a < 0.3;
}
