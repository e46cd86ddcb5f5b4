out float headroom;

void main() {
    vec3 place = lowered();
    headroom = storey.y - place.y;
    gl_Position = isLiftedCeiling() ? NOWHERE : viewProjection * vec4(place, 1.0);
}
