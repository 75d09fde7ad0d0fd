#include "renderer/annotations/annotations.hpp"

#include <cstring>

#include "protocol/lens.hpp"
#include "renderer/annotations/annotated_nodes.hpp"
#include "renderer/annotations/grids.hpp"
#include "renderer/annotations/labels.hpp"
#include "renderer/annotations/legends.hpp"
#include "renderer/annotations/outline.hpp"
#include "renderer/geometry/features.hpp"

namespace oriel {
namespace {

/// From a view's sample to the centre of its pixel.
glm::vec2 to_pixel_center(const glsl::View& view, const Camera& camera) {
  if (has_lens(camera)) return -view.jitter;
  const glm::vec4 axis =
      view.orthographic != 0 ? glm::vec4(0, 0, 0, 1) : glm::vec4(view.forward, 0);
  const glm::vec2 shift(glm::dot(view.row_x, axis) - camera.K[2],
                        glm::dot(view.row_y, axis) - camera.K[5]);
  // Rounding leaves a little where there is no shift.
  return glm::round(shift * 64.0F) / 64.0F;
}

/// Gives its first texel.
template <class Record>
std::uint32_t append(std::vector<glm::uvec4>& sheet, const std::vector<Record>& records) {
  const auto first = static_cast<std::uint32_t>(sheet.size());
  sheet.resize(first + records.size() * sizeof(Record) / sizeof(glm::uvec4));
  if (!records.empty()) std::memcpy(&sheet[first], records.data(), records.size() * sizeof(Record));
  return first;
}

}  // namespace

class Annotations::State {
 public:
  explicit State(gl::Device& device) : device_(device) {}

  void start(const RenderJob& job, ShownAnnotations shown, const SceneFeatures& features) {
    job_ = &job;
    shown_ = std::move(shown);
    legends_ = legends_of(shown_.legends);
    features_ = features;
    has_outlines_ =
        !job.selected.empty() || (features.has(Features::kOutlines) && outline_reach(job) > 0);
    if (typesetter_.trim()) atlas_words_ = 0;
  }

  bool needed() const {
    return has_outlines_ || has_marks() || !shown_.grids.empty() || has_exact_colors();
  }

  gl::Texture& draw(std::span<const Strip> strips, const ViewList& views, gl::Texture& color) {
    const auto cameras = static_cast<int>(strips.size());
    const Camera& whole = job_->cameras[strips.front().camera_index];
    gl::Options options;
    options.set("SAMPLES", job_->settings.msaa.samples)
        .set("BLENDING", features_.has(Features::kBlended));
    if (has_outlines_) {
      seeds_.find(device_, screen_, *job_, views, cameras, static_cast<int>(whole.height), options);
    }
    if (has_marks() || !shown_.grids.empty()) upload_sheet(strips, views);

    const glm::ivec2 size = color.size();
    gl::Texture& result = results_.get([&](const gl::Texture& old) { return old.size() == size; },
                                       "annotated color", gl::Format::rgba8, size);
    result.reserve(cameras);
    color.bind(glsl::kSourceUnit);
    // A debug view has no effects. Otherwise they have left their settings and picture bound.
    if (const Settings& settings = job_->settings; settings.debug.view == DebugView::none) {
      options.set("PIXELATE", settings.pixelate.enabled)
          .set("LENS_DISTORTION", settings.lens_distortion.enabled)
          .set("LETTERBOX", settings.letterbox.enabled);
    }
    if (has_exact_colors()) {
      features_.all.add_shading_options(options.set("EXACT", true));
    }
    screen_.use("annotations/overlay.pass.glsl", options.set("LENS", has_lens(whole))
                                                     .set("GRIDS", !shown_.grids.empty())
                                                     .set("OUTLINE", has_outlines_)
                                                     .set("MARKS", has_marks()));
    screen_.run(views, 0, cameras, {&result});
    return result;
  }

 private:
  bool has_exact_colors() const {
    return features_.has(Features::kExactColors) && job_->settings.debug.view == DebugView::none;
  }

  bool has_marks() const { return !shown_.labels.empty() || !legends_.empty(); }

  void upload_sheet(std::span<const Strip> strips, const ViewList& views) {
    const SceneVersion& version = *job_->version;
    std::vector<glsl::Page> pages(strips.size());
    sheet_.clear();
    lists_.clear();
    append(sheet_, pages);
    for (int i = 0; i < std::ssize(strips); ++i) {
      const Strip& strip = strips[i];
      const Camera& whole = job_->cameras[strip.camera_index];
      const std::vector<glsl::GridRecord> grids = grid_records(version, shown_.grids, whole);
      marks_.start({{0, strip.top()}, {strip.camera.width, strip.camera.height}});
      add_legends(*job_, legends_, whole, typesetter_, marks_);
      add_labels(*job_, shown_.labels, whole, typesetter_, marks_);
      pages[i] = {.center = to_pixel_center(views[i], strip.camera),
                  .first_tile = static_cast<std::uint32_t>(lists_.size()),
                  .tile_columns = static_cast<std::uint32_t>(marks_.tile_columns()),
                  .first_grid = append(sheet_, grids),
                  .grid_count = static_cast<std::uint32_t>(grids.size())};
      if (has_marks()) marks_.append_tile_lists(lists_, append(sheet_, marks_.all()));
    }
    std::memcpy(sheet_.data(), pages.data(), pages.size() * sizeof(glsl::Page));
    sheet_table_.assign(sheet_);
    sheet_table_.bind(glsl::kSheetUnit);
    if (!has_marks()) return;

    list_table_.assign(lists_);
    list_table_.bind(glsl::kTileListUnit);
    const std::span<const std::uint32_t> atlas = typesetter_.atlas();
    atlas_table_.reserve(atlas.size_bytes(), true);
    atlas_table_.buffer().write(atlas_words_, atlas.subspan(atlas_words_));
    atlas_table_.bind(glsl::kGlyphUnit);
    atlas_words_ = atlas.size();
  }

  gl::Device& device_;
  ScreenPass screen_{device_};
  OutlineSeeds seeds_;
  Typesetter typesetter_;
  Marks marks_;
  std::vector<glm::uvec4> sheet_;
  std::vector<std::uint32_t> lists_;
  gl::Table sheet_table_{"annotations", 4};
  gl::Table list_table_{"lists of glyphs", 1};
  gl::Table atlas_table_{"glyphs", 1};
  /// How much of the typesetter's atlas the device has.
  std::size_t atlas_words_ = 0;
  RecentlyUsed<gl::Texture> results_;

  // Of the current job.
  const RenderJob* job_ = nullptr;
  ShownAnnotations shown_;
  std::vector<Legend> legends_;
  SceneFeatures features_;
  bool has_outlines_ = false;
};

Annotations::Annotations(gl::Device& device) : state_(std::make_unique<State>(device)) {}

Annotations::~Annotations() = default;

void Annotations::start(const RenderJob& job, ShownAnnotations shown,
                        const SceneFeatures& features) {
  state_->start(job, std::move(shown), features);
}

bool Annotations::needed() const { return state_->needed(); }

gl::Texture& Annotations::draw(std::span<const Strip> strips, const ViewList& views,
                               gl::Texture& color) {
  return state_->draw(strips, views, color);
}

}  // namespace oriel
