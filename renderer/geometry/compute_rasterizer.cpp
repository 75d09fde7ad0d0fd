#include "renderer/geometry/compute_rasterizer.hpp"

#include <glad/gl.h>

#include <cstddef>

#include "protocol/error.hpp"

namespace oriel {
namespace {

/// Keeps the candidates of several views within a storage block of 128 MiB, the least promised.
constexpr std::uint32_t kMostBlocks = 1 << 16;
/// Groups that share out the queue of large primitives: enough to fill the largest GPUs.
constexpr unsigned kQueueGroups = 8192;
constexpr std::size_t kRecordsInReach = 2 << 20;

}  // namespace

void ComputeRasterizer::draw(const RasterPass& pass) {
  const bool surfaces = pass.kind == glsl::kOpaquePass || pass.kind == glsl::kExactPass;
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
  queue_.reserve(glsl::kQueueSize * sizeof(glm::uvec2));
  queue_.bind_storage(glsl::kQueueStorage);

  for (Batch batch; batch.end_view < pass.views.size();) {
    batch = gather(pass.views, batch.end_view);
    cull(pass, batch);
    rasterize(pass, batch);
    if (surfaces) resolve(pass, batch);
  }
  nearest_is_clear_ |= surfaces;
}

ComputeRasterizer::Batch ComputeRasterizer::gather(const ViewList& views, int first_view) {
  segments_.clear();
  Batch batch{first_view, first_view};
  for (; batch.end_view < views.size(); ++batch.end_view) {
    const Selection& selection = views.selection(batch.end_view);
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
  }
  return batch;
}

void ComputeRasterizer::cull(const RasterPass& pass, const Batch& batch) {
  segment_buffer_.assign(segments_);
  candidates_.reserve(sizeof(glsl::Candidate) * glsl::kBlockSize * batch.blocks);
  blocks_.reserve(sizeof(glsl::Block) * batch.blocks);
  segment_buffer_.bind_storage(glsl::kSegmentStorage);
  candidates_.bind_storage(glsl::kCandidateStorage);
  blocks_.bind_storage(glsl::kBlockStorage);

  device_.programs().use({"geometry/compute/cull.comp"}, gl::Options().set("LENS", pass.lens));
  glUniform1ui(0, batch.blocks);
  glUniform1ui(1, segments_.size());
  glUniform1i(2, pass.kind);
  gl::dispatch_groups(batch.blocks);
  gl::barrier();

  device_.programs().use({"geometry/compute/scan.comp"});
  glUniform1ui(0, batch.blocks);
  gl::dispatch_groups(1);
  gl::barrier();
  if (batch.most_primitives >= glsl::kMaxPrimitives &&
      gl::read_word(counters_, offsetof(glsl::Counters, primitives), staging_) ==
          glsl::kMaxPrimitives) {
    throw Error(ErrorCode::limit_exceeded, "", "a camera sees more than 2^31 triangles at once");
  }
}

void ComputeRasterizer::rasterize(const RasterPass& pass, const Batch& batch) {
  const bool surfaces = pass.kind == glsl::kOpaquePass || pass.kind == glsl::kExactPass;
  const bool see_through = pass.features.has(Features::kMasked) ||
                           (pass.features.has(Features::kBlended) &&
                            pass.kind != glsl::kOpaquePass && pass.kind != glsl::kBundlePass);
  const bool two_rounds = surfaces && !device_.has_wide_atomics();
  gl::Options options;
  options.set("LENS", pass.lens).set("WIDE_ATOMICS", surfaces && !two_rounds);
  options.set("ABOVE_GROUND", pass.above_ground);
  options.set("PASS", surfaces ? glsl::kOpaquePass : pass.kind);
  if (see_through) pass.features.see_through.add_coverage_options(options.set("SEE_THROUGH", true));
  if (pass.kind == glsl::kShadowPass) pass.target.bind_word_image(glsl::kTargetImage);
  glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, counters_.id());

  device_.programs().use({"geometry/compute/raster.comp"}, options);
  glUniform1ui(0, batch.blocks);
  glUniform1i(1, pass.first_layer);

  for (int round = 0; round <= static_cast<int>(two_rounds); ++round) {
    if (two_rounds) glUniform1i(2, round);
    if (round == 1) counters_.fill(0, offsetof(glsl::Counters, queued), sizeof(std::uint32_t));
    glUniform1i(3, GL_FALSE);
    glDispatchComputeIndirect(0);
    gl::barrier();
    glUniform1i(3, GL_TRUE);
    gl::dispatch_groups(kQueueGroups);
    gl::barrier();
  }
}

void ComputeRasterizer::resolve(const RasterPass& pass, const Batch& batch) {
  device_.programs().use({"geometry/compute/resolve.comp"},
                         gl::Options().set("LENS", pass.lens).set("ALL_FACES", pass.all_faces));
  glUniform1ui(0, batch.blocks);
  glUniform1i(1, batch.first_view);
  pass.target.bind_image(glsl::kTargetImage);
  // Neighbouring pixels of an unsorted cloud read records from all over the table, and beyond what
  // the device's address cache covers that is many times slower. So each round reads a part.
  const auto shares = static_cast<unsigned>(pass.scene.instances().size() / kRecordsInReach + 1);
  for (unsigned share = 0; share < shares; ++share) {
    glUniform2ui(2, share, shares);
    gl::dispatch(pass.target.size(), {16, 8}, batch.end_view - batch.first_view);
    gl::barrier();
  }
}

}  // namespace oriel
