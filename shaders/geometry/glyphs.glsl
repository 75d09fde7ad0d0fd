// Lines, arrows and contacts. Included by shapes.glsl.
//
// They are solved in a frame whose unit is the instance's radius on every axis, so an instance of
// any length has ends of the same shape. It spans -reach to reach along z.

const float kHeadLength = 2.8;
const float kShaftRadius = 0.4;

Span scaled_normals(Span span, vec3 scale) {
  return Span(span.enter, span.leave, span.enter_normal * scale, span.leave_normal * scale);
}

// A short one shrinks as a whole, so that it keeps a shaft.
Span arrow_span(vec3 origin, vec3 direction, float tail, float tip) {
  float size = min(1.0, 0.5 * (tip - tail) / kHeadLength);
  float neck = tip - size * kHeadLength;
  vec3 to_head = vec3(1, 1, 2.0 / kHeadLength) / size;
  Span head = cone_span((origin - vec3(0, 0, 0.5 * (neck + tip))) * to_head, direction * to_head);
  float to_shaft = 1.0 / (size * kShaftRadius);
  Span shaft = cylinder_span((origin - vec3(0, 0, 0.5 * (tail + neck))) * to_shaft,
                             direction * to_shaft, 0.5 * (neck - tail) * to_shaft);
  return hull(shaft, scaled_normals(unless_missed(head, head.enter > head.leave), to_head));
}

// In and out, as for any shape, is the frame that the instance fills from -1 to 1.
Span glyph_span(uint kind, float glyph, mat3 from_eye_space, vec3 origin, vec3 direction) {
  mat3 rows = transpose(from_eye_space);
  float reach = length(rows[0]) / length(rows[2]);
  vec3 scale = vec3(1, 1, reach);
  origin *= scale;
  direction *= scale;
  if (kind == kCylinder) {
    return scaled_normals(capsule_span(origin, direction, max(reach - 1.0, 0.0)), scale);
  }
  bool contact = glyph == kContactGlyph;
  float tail = contact ? 1.0 - reach : -reach;
  Span ball = unless_missed(round_span(origin - vec3(0, 0, tail), direction), !contact);
  return scaled_normals(hull(arrow_span(origin, direction, tail, reach), ball), scale);
}
