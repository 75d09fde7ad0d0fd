#include "renderer/geometry/compute_rasterizer.hpp"

#include <fmt/core.h>
#include <glad/gl.h>

#include <cstddef>

#include "protocol/error.hpp"

namespace oriel {
namespace {

/// Keeps the candidates of several views within a storage block of 128 MiB, the least promised.
constexpr std::uint32_t kMostBlocks = 1 << 16;
/// Groups that share out the queue of large primitives: enough to fill the largest GPUs.
constexpr unsigned kQueueGroups = 4096;
constexpr std::size_t kRecordsInReach = 2 << 20;

bool finds_surfaces(const RasterPass& pass) {
  return pass.kind == glsl::kOpaquePass || pass.kind == glsl::kExactPass;
}

bool tests_coverage(const RasterPass& pass) {
  return pass.features.has(Features::kMasked) ||
         (pass.features.has(Features::kBlended) && pass.kind != glsl::kOpaquePass &&
          pass.kind != glsl::kLatticePass);
}

/// What the coverage of one list depends on. A shape that is not patterned has no textures.
Features coverage_features(const RasterPass& pass, unsigned list) {
  Features features = pass.features.see_through;
  const bool shapes = list == glsl::kShapeList;
  features.remove(shapes ? Features::kPatternedMeshes : Features::kPatternedShapes);
  if (!features.has(shapes ? Features::kPatternedShapes : Features::kPatternedMeshes)) {
    for (const Features::Feature feature :
         {Features::kTextures, Features::kParallax, Features::kTriplanar, Features::kMsdf,
          Features::kExtras}) {
      features.remove(feature);
    }
  }
  return features;
}

/// One view's candidates cannot be split, and what lies past a storage block would not be drawn.
void check_candidates_fit(std::uint32_t blocks) {
  if (blocks <= kMostBlocks) return;
  GLint64 bytes = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &bytes);
  const std::uint64_t most = static_cast<std::uint64_t>(bytes) / sizeof(glsl::Candidate);
  if (std::uint64_t{blocks} * glsl::kBlockSize <= most) return;
  throw Error(ErrorCode::limit_exceeded, "",
              fmt::format("a camera has more than the {} instances that the compute rasteriser can "
                          "take on this device; use geometry.rasterizer=hardware, and no lens "
                          "distortion",
                          most));
}

}  // namespace

void ComputeRasterizer::draw(const RasterPass& pass) {
  const bool surfaces = finds_surfaces(pass);
  if (surfaces) {
    const glm::ivec2 size = pass.target.size();
    if (nearest_.reserve(sizeof(std::uint64_t) * size.x * size.y * pass.views.size()) ||
        !nearest_is_clear_) {
      nearest_.fill(~0U, 0, nearest_.size());
    }
    nearest_is_clear_ = false;
    nearest_.bind_storage(glsl::kNearestStorage);
  } else if (pass.kind == glsl::kShadowPass) {
    device_.clear(pass.target, pass.first_layer, pass.views.size());
  }
  counters_.reserve(sizeof(glsl::Counters));
  counters_.bind_storage(glsl::kCounterStorage);
  queue_.reserve((glsl::kQueueSize + glsl::kWideQueueSize) * sizeof(glsl::Queued));
  queue_.bind_storage(glsl::kQueueStorage);

  for (Batch batch; batch.end_view < pass.views.cameras();) {
    batch = gather(pass, batch.end_view);
    cull(pass, batch);
    rasterize(pass, batch);
    if (surfaces) resolve(pass, batch);
  }
  nearest_is_clear_ |= surfaces;
}

void ComputeRasterizer::use(std::string_view file, const RasterPass& pass, const Batch& batch,
                            gl::Options options) {
  options.set("LENS", pass.lens).set("MULTISAMPLED", pass.views.samples() > 1);
  device_.programs().use({file}, options.set("STORED_TABLES", device_.has_wide_atomics()));
  glUniform1ui(0, batch.blocks);
  if (pass.views.samples() == 1) return;
  glUniform1ui(4, pass.views.samples());
  glUniform1ui(5, pass.views.cameras());
}

ComputeRasterizer::Batch ComputeRasterizer::gather(const RasterPass& pass, int first_view) {
  segments_.clear();
  Batch batch{first_view, first_view};
  for (; batch.end_view < pass.views.cameras(); ++batch.end_view) {
    const Selection& selection = pass.views.selection(batch.end_view);
    const std::size_t segments_before = segments_.size();
    std::uint32_t blocks = batch.blocks;
    for (const auto [first, count, listed] : selection.runs) {
      segments_.push_back({blocks, static_cast<std::uint32_t>(batch.end_view),
                           first | (listed != nullptr ? glsl::kListed : 0), count});
      blocks += (count + glsl::kBlockSize - 1) / glsl::kBlockSize;
    }
    const std::uint64_t primitives = batch.most_primitives + selection.primitives;
    if (batch.end_view > first_view &&
        (blocks > kMostBlocks || primitives >= glsl::kMaxPrimitives)) {
      segments_.resize(segments_before);
      break;
    }
    batch.blocks = blocks;
    batch.most_primitives = primitives;
    batch.has_meshes |= selection.has_meshes;
    batch.has_shapes |= selection.has_shapes;
  }
  return batch;
}

void ComputeRasterizer::cull(const RasterPass& pass, const Batch& batch) {
  check_candidates_fit(batch.blocks);
  segment_buffer_.assign(segments_);
  candidates_.reserve(sizeof(glsl::Candidate) * glsl::kBlockSize * batch.blocks);
  blocks_.reserve(sizeof(glsl::Block) * glsl::kLists * batch.blocks);
  segment_buffer_.bind_storage(glsl::kSegmentStorage);
  candidates_.bind_storage(glsl::kCandidateStorage);
  blocks_.bind_storage(glsl::kBlockStorage);

  use("geometry/compute/cull.comp", pass, batch, {});
  glUniform1ui(1, segments_.size());
  glUniform1i(2, pass.kind);
  glUniform1ui(3, tests_coverage(pass) ? glsl::kMasked | glsl::kBlended : 0);
  gl::dispatch_groups(batch.blocks);
  gl::barrier();

  device_.programs().use({"geometry/compute/scan.comp"});
  glUniform1ui(0, batch.blocks);
  gl::dispatch_groups(glsl::kLists);
  gl::barrier();
  if (batch.most_primitives < glsl::kMaxPrimitives) return;
  std::uint64_t primitives = 0;
  for (unsigned list = 0; list < glsl::kLists; ++list) {
    primitives += gl::read_record<std::uint32_t>(
        counters_, list * sizeof(glsl::List) + offsetof(glsl::List, primitives), staging_);
  }
  if (primitives >= glsl::kMaxPrimitives) {
    throw Error(ErrorCode::limit_exceeded, "", "a camera sees more than 2^31 triangles at once");
  }
}

void ComputeRasterizer::rasterize(const RasterPass& pass, const Batch& batch) {
  if (pass.kind == glsl::kShadowPass) pass.target.bind_word_image(glsl::kTargetImage);
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, counters_.id());
  const bool two_rounds = finds_surfaces(pass) && !device_.has_wide_atomics();
  for (int round = 0; round <= static_cast<int>(two_rounds); ++round) {
    if (round == 1) {
      counters_.fill(0, offsetof(glsl::Counters, queued), sizeof(glsl::Counters::queued));
    }
    for (const bool from_queue : {false, true}) {
      // What is solid comes first, to hide masks that then need not be read.
      for (const unsigned list : {glsl::kShapeList, glsl::kSolidList, glsl::kSeeThroughList}) {
        if (!use_for_list(list, pass, batch)) continue;
        if (two_rounds) glUniform1i(2, round);
        glUniform1i(3, from_queue ? GL_TRUE : GL_FALSE);
        if (from_queue) {
          // Parts with masks differ widely in cost, and even out better among more groups.
          gl::dispatch_groups(list == glsl::kSeeThroughList ? 4 * kQueueGroups : kQueueGroups);
        } else {
          glDispatchComputeIndirect(static_cast<GLintptr>(list * sizeof(glsl::List)));
        }
      }
      gl::barrier();
    }
  }
}

bool ComputeRasterizer::use_for_list(unsigned list, const RasterPass& pass, const Batch& batch) {
  const bool see_through = tests_coverage(pass) && list != glsl::kSolidList;
  if (!see_through && (list == glsl::kSeeThroughList || pass.kind == glsl::kBlendPass))
    return false;
  const bool shapes = list == glsl::kShapeList;
  gl::Options options;
  options.set("SHAPES", shapes).set("ABOVE_GROUND", pass.above_ground);
  options.set("WIDE_ATOMICS", finds_surfaces(pass) && device_.has_wide_atomics());
  options.set("PASS", finds_surfaces(pass) ? glsl::kOpaquePass : pass.kind);
  if (see_through) {
    coverage_features(pass, list).add_coverage_options(options.set("SEE_THROUGH", true));
  }
  // It is built even if the list is empty, so that a live view never waits for its first mesh.
  use(pass.program, pass, batch, options.add(pass.options));
  glUniform1i(1, pass.first_layer);
  if (finds_surfaces(pass)) glUniform2i(6, pass.target.size().x, pass.target.size().y);
  return shapes ? batch.has_shapes : batch.has_meshes;
}

void ComputeRasterizer::resolve(const RasterPass& pass, const Batch& batch) {
  use("geometry/compute/resolve.comp", pass, batch, gl::Options().set("ALL_FACES", pass.all_faces));
  glUniform1i(1, batch.first_view);
  glUniform2i(6, pass.target.size().x, pass.target.size().y);
  pass.target.bind_image(glsl::kTargetImage);
  // Neighbouring pixels of an unsorted cloud read records from all over the table, and beyond what
  // the device's address cache covers that is many times slower. So each round reads a part.
  const auto shares = static_cast<unsigned>(pass.scene.instances().size() / kRecordsInReach + 1);
  for (unsigned share = 0; share < shares; ++share) {
    glUniform2ui(2, share, shares);
    gl::dispatch(pass.target.size(), {16, 8},
                 (batch.end_view - batch.first_view) * pass.views.samples());
    gl::barrier();
  }
}

}  // namespace oriel
