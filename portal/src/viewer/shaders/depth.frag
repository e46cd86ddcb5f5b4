in float headroom;

void main() {
    if (headroom < 0.0) discard;
}
