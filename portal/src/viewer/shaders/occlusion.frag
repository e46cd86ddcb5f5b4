// How open to the sky each pixel is, after McGuire et al., "The Alchemy Screen-Space Ambient Obscurance Algorithm".
uniform highp sampler2D depth;
uniform mat4 unprojection;
uniform vec2 focal;
uniform float radius;

in vec2 at;
out vec4 openness;

const int SAMPLES = 10;

vec3 seenAt(vec2 place) {
    vec2 size = vec2(textureSize(depth, 0));
    place = (floor(place * size) + 0.5) / size;
    vec4 point = unprojection * vec4(vec3(place, texture(depth, place).r) * 2.0 - 1.0, 1.0);
    return point.xyz / point.w;
}

// Of the two neighbours, the one on the same surface.
vec3 slope(vec3 here, vec2 step) {
    vec3 ahead = seenAt(at + step) - here, behind = here - seenAt(at - step);
    return abs(ahead.z) < abs(behind.z) ? ahead : behind;
}

void main() {
    openness = vec4(1.0);
    if (texture(depth, at).r == 1.0) return;
    vec2 pixel = 1.0 / vec2(textureSize(depth, 0));
    vec3 here = seenAt(at);
    vec3 normal = normalize(cross(slope(here, vec2(pixel.x, 0.0)), slope(here, vec2(0.0, pixel.y))));
    vec2 reach = 0.5 * radius * focal / -here.z;
    // A pattern that repeats every four pixels, which the surface shader's blur removes exactly.
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    float shift = float((cell.x * 4 + cell.y) * 7 & 15) / 16.0;
    float blocked = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        float angle = 2.4 * float(i) + 6.283 * shift;
        vec3 to = seenAt(at + reach * vec2(cos(angle), sin(angle)) * (float(i) + 0.3 + shift) / float(SAMPLES)) - here;
        float far = length(to) + 0.02 * radius;
        blocked += max(dot(to, normal) / far - 0.08, 0.0) * (1.0 - smoothstep(radius, 2.2 * radius, far));
    }
    openness = vec4(max(1.0 - 2.0 * blocked / float(SAMPLES), 0.0));
}
