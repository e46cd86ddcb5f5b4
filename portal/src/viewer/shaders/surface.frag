uniform int pass;
uniform vec3 eye;
uniform vec2 storey;
uniform vec4 section;
uniform vec3 sun;
uniform mat4 sunlight;
uniform vec2 screen;
uniform highp sampler2D shadowMap;
uniform sampler2D occlusion;
uniform sampler2D picture;
uniform vec4 baseColour;
uniform vec3 emissive;
uniform vec3 finish; // metallic, roughness, unlit
uniform vec2 opacity; // the cut-off, and whether alpha blends

in vec3 place;
in vec3 smoothNormal;
in vec2 pictureAt;
in vec4 tint;
flat in vec4 mark;
flat in vec2 wall;
out vec4 shown;

const vec3 CUT_COLOUR = vec3(0.29, 0.31, 0.36);

vec3 linear(vec3 srgb) {
    return pow(srgb, vec3(2.2));
}

float openness() {
    // Sampled at the corners of its pixels, four taps average exactly four by four of them.
    vec2 pixel = 1.0 / vec2(textureSize(occlusion, 0)), at = round(gl_FragCoord.xy / screen / pixel) * pixel;
    vec2 across = vec2(pixel.x, -pixel.y);
    return (texture(occlusion, at + pixel).r + texture(occlusion, at - pixel).r
        + texture(occlusion, at + across).r + texture(occlusion, at - across).r) / 4.0;
}

float sunshine(vec3 normal) {
    vec3 at = (sunlight * vec4(place, 1.0)).xyz * 0.5 + 0.5 + mat3(sunlight) * normal * 0.012;
    if (at != clamp(at, 0.0, 1.0)) return 1.0;
    float turn = 6.283 * fract(52.9829 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.005837))));
    float lit = 0.0;
    for (int i = 0; i < 8; i++) {
        float angle = turn + 2.4 * float(i);
        vec2 offset = vec2(cos(angle), sin(angle)) * sqrt(float(i) + 0.5) * 0.0007;
        lit += step(at.z - 0.002, textureLod(shadowMap, at.xy + offset, 0.0).r);
    }
    return lit / 8.0;
}

vec3 lit(vec3 albedo, vec3 normal, vec3 toEye) {
    float open = openness(), direct = max(dot(normal, sun), 0.0) * sunshine(normal);
    vec3 sky = mix(vec3(0.5, 0.46, 0.42), vec3(0.66, 0.68, 0.72), 0.5 + 0.5 * normal.y);
    vec3 fill = vec3(0.13 * dot(normal, vec3(-0.5, 0.0, 0.85)) + 0.3 * max(dot(normal, toEye), 0.0));
    vec3 diffuse = albedo * ((sky + fill) * mix(0.3, 1.0, open) + vec3(0.36, 0.33, 0.28) * direct);
    float gloss = 1.0 - finish.y;
    float glint = pow(max(dot(normal, normalize(sun + toEye)), 0.0), 8.0 + 200.0 * gloss * gloss) * direct;
    float mirrored = smoothstep(-0.6, 0.8, reflect(-toEye, normal).y) * open;
    return diffuse * (1.0 - 0.45 * finish.x) + mix(vec3(0.04), albedo, finish.x) * (0.15 + 0.55 * mirrored + 4.0 * gloss * glint);
}

void main() {
    vec3 toEye = normalize(eye - place);
    vec3 facet = normalize(cross(dFdx(place), dFdy(place)));
    vec4 texel = texture(picture, pictureAt);
    float alpha = baseColour.a * tint.a * texel.a;
    if (place.y > storey.y || dot(section.xyz, place) > section.w || (pass != 3 && alpha < opacity.x)) discard;

    if (pass == 4) {
        shown = vec4(0.45, 0.52, 0.66, 0.025 + 0.13 * pow(1.0 - abs(dot(facet, toEye)), 2.0));
        return;
    }

    if (pass == 3) {
        shown = vec4(0.62, 0.66, 0.74, wall.y * (facet.y > 0.9 ? 0.22 : 0.035));
        return;
    }
    if (pass == 1) {
        shown = vec4(mark.rgb, 0.2);
        return;
    }
    // The tops of walls are drawn dark, as in a floor plan.
    if (wall.x > 0.5 && facet.y > 0.98 && (wall.y > 0.0 ? place.y > storey.x + 0.005 : place.y > storey.x + 1.9)) {
        shown = vec4(CUT_COLOUR, 1.0);
        return;
    }

    // Winding and stored normals cannot be trusted, so every surface is lit on the side that is seen.
    vec3 normal = length(smoothNormal) > 0.3 ? normalize(smoothNormal) : facet;
    normal *= dot(normal, facet) < 0.0 ? -1.0 : 1.0;
    vec3 albedo = baseColour.rgb * tint.rgb * linear(texel.rgb);
    // A highlight keeps some of the material's lightness and pales towards the sky, so that its form still reads.
    float pale = 0.1 * dot(albedo, vec3(0.3, 0.6, 0.1)) + 0.05 * max(normal.y, 0.0);
    float shade = 0.72 + 0.2 * dot(normal, vec3(-0.6, 0.3, 0.5));
    // Hatched, so that colour is not the only sign.
    shade *= mark.a > 0.99 && mod(gl_FragCoord.x + gl_FragCoord.y, 9.0) < 2.0 ? 0.62 : 1.0;
    albedo = mix(albedo, linear(mark.rgb) * shade + pale, mark.a * 0.97);
    vec3 light = finish.z > 0.5 && pass == 0 ? albedo : lit(albedo, normal, toEye) + emissive * (1.0 - mark.a);
    // Bright surfaces are eased towards white instead of being clipped.
    light = mix(light, 1.0 - 0.3 * exp((0.7 - light) / 0.3), step(0.7, light));
    shown = vec4(pow(light, vec3(1.0 / 2.2)), opacity.y > 0.5 && pass == 0 ? alpha : 1.0);
}
