layout(location = 0) out uvec4 surface_texel;

void main() { surface_texel = uvec4(0); }
