#include "renderer/annotations/legends.hpp"

#include <algorithm>

#include "protocol/color_map.hpp"
#include "protocol/style.hpp"
#include "renderer/annotations/ticks.hpp"
#include "renderer/renderer.hpp"

namespace oriel {
namespace {

constexpr std::size_t kMostLegends = 32;
constexpr std::uint32_t kPanelColor = 0xc8181614;
constexpr std::uint32_t kInkColor = 0xffffffff;
constexpr glsl::Mark kLettering{.color = kInkColor, .depth = kNeverHidden};

const std::string& title_of(const Legend& legend) {
  const std::string& title = style_of(*legend.node).legend_title;
  return title.empty() ? legend.node->name : title;
}

bool look_alike(const Legend& a, const Legend& b) {
  return a.range == b.range && title_of(a) == title_of(b) &&
         color_map_of(style_of(*a.node)).data() == color_map_of(style_of(*b.node)).data();
}

bool reaches_world(const SceneVersion& version, const SceneNode& node, std::uint32_t world) {
  for (std::uint32_t i = 0; i < node.count; ++i) {
    if (is_in_world(version, node, i, world)) return true;
  }
  return false;
}

/// One legend, laid out in a panel.
class LegendPanel {
 public:
  /// It is no higher than `room`, unless its bar would be too short to read.
  LegendPanel(const Legend& legend, int em, int room, Typesetter& typesetter)
      : style_(style_of(*legend.node)),
        em_(em),
        pad_(em_ * 2 / 3),
        title_(typesetter.set(title_of(legend), em_)) {
    bar_.corner = {pad_, pad_ / 2 + title_.size.y + pad_};
    bar_.size = {em_ + em_ / 4, std::clamp(room - bar_.corner.y - em_, 3 * em_, 14 * em_)};
    size_ = {title_.size.x + 2 * pad_, bar_.corner.y + bar_.size.y + em_};

    const double foot = legend.range[0];
    const double head = legend.range[1];
    const int most = std::clamp(bar_.size.y * 2 / (3 * em_) + 1, 3, 8);
    for (const Tick& tick : choose_ticks(std::min(foot, head), std::max(foot, head), most)) {
      const double down = std::clamp((head - tick.value) / (head - foot), 0.0, 1.0);
      const TextBlock& text = typesetter.set(tick.text, em_ - em_ / 8);
      ticks_.push_back({&text, static_cast<int>(std::lround(down * (bar_.size.y - 1)))});
      widest_tick_ = std::max(widest_tick_, text.size.x);
    }
    size_.x = std::max(size_.x, bar_.size.x + widest_tick_ + 3 * pad_);
  }

  glm::ivec2 size() const { return size_; }

  /// `width` is at least its own.
  void draw(glm::ivec2 corner, int width, Marks& marks) const {
    marks.add_text(title_, corner + glm::ivec2(pad_, pad_ / 2), kLettering);
    const glm::ivec2 head = corner + bar_.corner;
    for (const auto& [text, row] : ticks_) {
      const glm::ivec2 beside = head + glm::ivec2(bar_.size.x, row);
      marks.add_rectangle({beside, {pad_ / 2, 1}}, kInkColor);
      marks.add_text(
          *text, beside + glm::ivec2(pad_ + widest_tick_ - text->size.x, (1 - text->size.y) / 2),
          kLettering);
    }
    for (int row = 0; row < bar_.size.y; ++row) {
      const float fraction = 1 - static_cast<float>(row) / static_cast<float>(bar_.size.y - 1);
      marks.add_rectangle({head + glm::ivec2(0, row), {bar_.size.x, 1}},
                          display_bytes(map_color(style_, fraction)));
    }
    marks.add_rectangle({head - 1, bar_.size + 2}, kInkColor);
    marks.add_rectangle({corner, {width, size_.y}}, kPanelColor);
  }

 private:
  struct PlacedTick {
    const TextBlock* text;
    int row;
  };

  const Style& style_;
  int em_;
  int pad_;
  const TextBlock& title_;
  Rectangle bar_;
  std::vector<PlacedTick> ticks_;
  int widest_tick_ = 0;
  glm::ivec2 size_{};
};

}  // namespace

std::vector<Legend> legends_of(std::span<const SceneNode* const> nodes) {
  std::vector<Legend> legends;
  for (const SceneNode* node : nodes) {
    if (const auto range = scalar_range_of(*node)) legends.push_back({node, *range});
  }
  return legends;
}

void add_legends(const RenderJob& job, std::span<const Legend> legends, const Camera& camera,
                 Typesetter& typesetter, Marks& marks) {
  std::vector<Legend> shown;
  for (const Legend& legend : legends) {
    const auto alike = [&](const Legend& other) { return look_alike(legend, other); };
    if (shown.size() < kMostLegends && std::ranges::none_of(shown, alike) &&
        reaches_world(*job.version, *legend.node, camera.world)) {
      shown.push_back(legend);
    }
  }
  if (shown.empty()) return;

  const int gap = font_size(job, *shown.front().node) / 2 + 1;
  const int comfortable_height = 19 * gap;
  const int height = static_cast<int>(camera.height) - gap;
  const int in_column = std::clamp(height / comfortable_height, 1, static_cast<int>(shown.size()));
  int right = static_cast<int>(camera.width) - gap;
  for (auto next = shown.begin(); next != shown.end();) {
    std::vector<LegendPanel> column;
    int width = 0;
    for (int used = 0; next != shown.end(); ++next) {
      const LegendPanel panel(*next, font_size(job, *next->node), height / in_column - gap,
                              typesetter);
      used += panel.size().y + gap;
      if (used > height && !column.empty()) break;
      column.push_back(panel);
      width = std::max(width, panel.size().x);
    }
    for (int top = gap; const LegendPanel& panel : column) {
      panel.draw({right - width, top}, width, marks);
      top += panel.size().y + gap;
    }
    right -= width + gap;
  }
}

}  // namespace oriel
