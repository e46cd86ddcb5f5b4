in vec2 headroom;

void main() {
    if (min(headroom.x, headroom.y) < 0.0) discard;
}
