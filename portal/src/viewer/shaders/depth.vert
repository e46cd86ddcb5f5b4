uniform vec4 section;

out vec2 headroom; // to the top of the storey, and to the section

void main() {
    vec3 place = lowered();
    headroom = vec2(storey.y - place.y, section.w - dot(section.xyz, place));
    gl_Position = isLiftedCeiling() || isVeiled() ? NOWHERE : viewProjection * vec4(place, 1.0);
}
