#include "renderer/geometry/hardware_rasterizer.hpp"

#include <glad/gl.h>

#include <array>
#include <cstddef>
#include <optional>

namespace oriel {
namespace {

void add_attribute(GLuint layout, GLuint location, GLuint binding, GLint size, GLenum type,
                   std::size_t offset) {
  glEnableVertexArrayAttrib(layout, location);
  glVertexArrayAttribBinding(layout, location, binding);
  if (type == GL_FLOAT) {
    glVertexArrayAttribFormat(layout, location, size, type, GL_FALSE, offset);
  } else {
    glVertexArrayAttribIFormat(layout, location, size, type, offset);
  }
}

/// A mat3x4 in three locations, and the unsigned words that follow it in a fourth.
void add_placement(GLuint layout, GLuint location, GLuint binding, std::size_t offset, int words) {
  for (unsigned i = 0; i < 3; ++i) {
    add_attribute(layout, location + i, binding, 4, GL_FLOAT, offset + i * sizeof(glm::vec4));
  }
  add_attribute(layout, location + 3, binding, words, GL_UNSIGNED_INT,
                offset + sizeof(glm::mat3x4));
}

gl::Options options_for(const RasterPass& pass, unsigned state) {
  gl::Options options;
  options.set("ABOVE_GROUND", pass.above_ground);
  if ((state & DrawList::kSeeThrough) != 0) {
    pass.features.see_through.add_coverage_options(
        options.set("SEE_THROUGH", true).set("PASS", pass.kind));
  } else if (pass.kind == glsl::kShadowPass) {
    options.set("PASS", pass.kind);
  }
  return options;
}

}  // namespace

HardwareRasterizer::HardwareRasterizer(gl::Device& device, const MeshStore& meshes)
    : device_(device), meshes_(meshes) {
  add_attribute(shape_layout_.id(), 0, 0, 3, GL_FLOAT, 0);
  add_placement(shape_layout_.id(), 1, 0, offsetof(DrawList::Square, placement), 3);
  add_attribute(mesh_layout_.id(), 0, 0, 3, GL_FLOAT, offsetof(glsl::Vertex, position));
  add_attribute(mesh_layout_.id(), 1, 0, 1, GL_UNSIGNED_INT, offsetof(glsl::Vertex, normal));
  add_placement(mesh_layout_.id(), 2, 1, 0, 2);
  glVertexArrayBindingDivisor(mesh_layout_.id(), 1, 1);
}

void HardwareRasterizer::draw(const RasterPass& pass) {
  // A framebuffer that outlived the pass would keep its textures' memory.
  const gl::Object framebuffer = gl::make_framebuffer();
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.id());
  const glm::ivec2 size = pass.target.size();
  glViewport(0, 0, size.x, size.y);
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, size.x);
  glFramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, size.y);
  // Casters nearer the sun than a tile's range lie flat on its front.
  const bool from_sun = pass.kind == glsl::kShadowPass && pass.views[0].orthographic != 0;
  (from_sun ? glEnable : glDisable)(GL_DEPTH_CLAMP);
  glEnable(GL_DEPTH_TEST);

  for (int view = 0; view < pass.views.size(); ++view) {
    begin_view(pass, view);
    DrawList::Cursor cursor;
    std::optional<gl::Fence> drawn;
    for (bool more = true; more;) {
      more = list_.build(pass, view, meshes_, cursor);
      // Or else the driver would queue all lists, at many bytes an instance.
      if (drawn) drawn->wait();
      mesh_instances_.assign(list_.mesh_instances);
      for (unsigned state = 0; state < DrawList::kMeshStates; ++state) {
        draw_meshes(pass, view, state);
        draw_shapes(pass, view, state);
      }
      if (more) drawn.emplace();
    }
  }
  glDisable(GL_DEPTH_TEST);
  glDisable(GL_CULL_FACE);
}

void HardwareRasterizer::begin_view(const RasterPass& pass, int index) {
  pass.views.bind(index);
  if (pass.kind == glsl::kBlendPass) return;
  const glsl::View& view = pass.views[index];
  const int layer = pass.first_layer + index;
  if (pass.kind == glsl::kShadowPass) {
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, pass.target.id(), 0, layer);
  } else {
    pass.depth->reserve(1);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, pass.target.id(), 0, layer);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, pass.depth->id(), 0, 0);
    glClearBufferuiv(GL_COLOR, 0, std::array<GLuint, 4>{}.data());
  }
  // Starting from the far plane's depth hides what lies beyond it.
  const bool rising = view.depth_scale > 0;
  const float farthest = view.orthographic != 0 ? static_cast<float>(rising) : view.near / view.far;
  glClearBufferfv(GL_DEPTH, 0, &farthest);
  glDepthFunc(rising ? GL_LESS : GL_GREATER);
}

void HardwareRasterizer::draw_meshes(const RasterPass& pass, int view, unsigned state) {
  const std::vector<DrawList::Command>& commands = list_.commands[state];
  if (commands.empty()) return;
  const bool depth_only = pass.kind == glsl::kShadowPass && (state & DrawList::kSeeThrough) == 0;
  device_.programs().use({"geometry/hardware/mesh.vert", "geometry/hardware/mesh.frag"},
                         options_for(pass, state)
                             .set("DEPTH_ONLY", depth_only)
                             .set("FACES", !depth_only && (state & DrawList::kNamesFaces) != 0));
  if (pass.kind == glsl::kBlendPass) glUniform1i(0, pass.first_layer + view);
  ((state & DrawList::kHidesBack) != 0 ? glEnable : glDisable)(GL_CULL_FACE);
  glCullFace((state & DrawList::kMirrored) != 0 ? GL_FRONT : GL_BACK);

  commands_.assign(commands);
  glBindVertexArray(mesh_layout_.id());
  glBindVertexBuffer(0, meshes_.vertex_buffer().id(), 0, sizeof(glsl::Vertex));
  glBindVertexBuffer(1, mesh_instances_.id(), 0, sizeof(DrawList::MeshInstance));
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, meshes_.face_buffer().id());
  glBindBuffer(GL_DRAW_INDIRECT_BUFFER, commands_.id());
  glMultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT, nullptr,
                              static_cast<GLsizei>(commands.size()), 0);
}

void HardwareRasterizer::draw_shapes(const RasterPass& pass, int view, unsigned state) {
  const std::vector<DrawList::Square>& squares = list_.squares[state];
  if (squares.empty()) return;
  device_.programs().use({"geometry/hardware/shape.vert", "geometry/hardware/shape.frag"},
                         options_for(pass, state)
                             .set("KIND", state & glsl::kKindMask)
                             .set("ORTHOGRAPHIC", pass.views[view].orthographic));
  if (pass.kind == glsl::kBlendPass) glUniform1i(0, pass.first_layer + view);
  glDisable(GL_CULL_FACE);
  squares_.assign(squares);
  glBindVertexArray(shape_layout_.id());
  glBindVertexBuffer(0, squares_.id(), 0, sizeof(DrawList::Square));
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(squares.size()));
}

}  // namespace oriel
