// What the viewer asks the daemon to draw, and what it shows of the answers.
#include "client_cpp/viewer/viewer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "protocol/field_table.hpp"
#include "protocol/text.hpp"

namespace oriel::viewer {
namespace {

constexpr double kNoticeSeconds = 4;
/// While something moves by itself. Swapping buffers paces it further.
constexpr double kTickSeconds = 1.0 / 120;
// The first leaves the choice to the scene.
constexpr std::array kPresets{"the scene's", "fast", "balanced", "high", "ultra"};

auto debug_views() { return settings_fields().at("debug.view").choices; }

}  // namespace

std::string name_of(const Location& body) {
  return printable(body.node) + (body.index == 0 ? "" : fmt::format("[{}]", body.index));
}

Viewer::Viewer(Screen& screen, const std::string& address, const std::function<void()>& wake)
    : screen_(screen), feed_(address, wake), errands_(wake, [this](const std::string& reason) {
        notify(printable(reason, 200), Tone::warning);
      }) {
  ask([this] {
    return [this, status = feed_.status()] {
      device_ = printable(status.device, 40);
      if (!status.software) return notify("Press H for the keys");
      notify("The daemon has no GPU, and renders on the CPU. Press H for the keys", Tone::warning);
    };
  });
  measure_scene();
}

std::optional<double> Viewer::update(const std::vector<Row>& help) {
  errands_.finish();
  if (!asking_ && !questions_.empty()) {
    errands_.start(asking_, std::move(questions_.front()));
    questions_.pop_front();
  }
  rig_.advance();
  take_news();
  pull();
  // The first frame is not wasted on a camera that is about to change.
  if (Picture wanted = picture(); wanted != sent_ && (sent_ || !measuring_)) {
    const std::uint64_t input = feed_.show(wanted);
    meter_.count_input(input);
    if (wanted.follow != 0) offsets_[input] = eye_of(wanted.cameras[0]);
    sent_ = std::move(wanted);
  }
  if (notice_ && seconds_since(notice_->start) >= kNoticeSeconds) notice_.reset();
  screen_.present(overlay(help));
  screen_.set_title(title());

  if (rig_.gliding() || grip_) return kTickSeconds;
  std::optional<double> due = shows_statistics_ ? meter_.due() : std::nullopt;
  if (notice_)
    due = std::min(due.value_or(kForever), kNoticeSeconds - seconds_since(notice_->start));
  return due;
}

void Viewer::notify(std::string text, Tone tone) {
  notice_ = {{.label = std::move(text), .tone = tone}, Clock::now()};
}

void Viewer::next_preset() {
  preset_ = (preset_ + 1) % kPresets.size();
  notify(fmt::format("Preset: {}", kPresets[preset_]));
}

void Viewer::next_channel() {
  channel_ = (channel_ + 1) % debug_views().size();
  notify(fmt::format("Showing {}", channel_ == 0 ? "colour" : debug_views()[channel_]));
}

void Viewer::take_news() {
  const Feed::News news = feed_.take();
  connected_ = news.connected;
  if (news.error && rig_.followed() != 0 && news.error->code() == ErrorCode::unknown_name) {
    rig_.stop_following();
    notify("The followed body is gone");
  } else if (news.error) {
    failure_ = printable(news.error->what(), 200);
  }
  if (!news.frame) return;
  const Frame& frame = *news.frame;
  screen_.set_picture(frame);
  meter_.count_frame(frame);
  failure_.clear();
  camera_ = frame.camera;
  diverged_ = frame.diverged;
  if (rig_.followed() == 0) offsets_.clear();
  if (const auto offset = offsets_.find(frame.stream.input); offset != offsets_.end()) {
    rig_.saw_body_at(eye_of(frame.camera) - offset->second);
    offsets_.erase(offsets_.begin(), offset);
  }
  if (!has_content_ && !rig_.touched()) measure_scene();
}

void Viewer::measure_scene() {
  measure_again_ = measuring_;
  errands_.start(measuring_, [this, world = world_] {
    return [this, scene = feed_.locate({.world = world})] {
      content_ = {vector_of(scene.low), vector_of(scene.high)};
      if (!has_content_ && !rig_.touched()) {
        rig_.place([&](Orbit& orbit) { orbit.frame(content_, screen_.aspect()); });
      }
      has_content_ = content_ != Box{};
      if (measure_again_) measure_scene();
    };
  });
}

Picture Viewer::picture() const {
  // A followed body's position changes with each frame, which must not ask for another.
  const glm::dvec3 diagonal = content_.high - content_.low;
  Picture wanted{.cameras = {rig_.orbit().camera(
                     screen_.size(), rig_.followed() != 0 ? Box{-diagonal, diagonal} : content_)},
                 .layers = LayerFilter::for_views(),
                 .hidden = hidden_,
                 .follow = rig_.followed()};
  wanted.cameras[0].world = world_;
  if (selection_) wanted.selected = {selection_->id};
  if (preset_ != 0) wanted.settings["preset"] = kPresets[preset_];
  if (channel_ != 0) wanted.settings["debug.view"] = std::string(debug_views()[channel_]);
  return wanted;
}

Overlay Viewer::overlay(const std::vector<Row>& help) {
  Card trouble{.anchor = {0.5, 0}};
  const auto warn = [&](std::string text) {
    trouble.rows.push_back({.label = std::move(text), .tone = Tone::warning});
  };
  if (!connected_) {
    warn(fmt::format("Lost the daemon at {}. Reconnecting…", printable(feed_.place())));
  } else if (!failure_.empty()) {
    warn(failure_);
  } else if (!diverged_.empty()) {
    warn(fmt::format("Diverged, and shown at the last good pose: {}{}", printable(diverged_[0]),
                     diverged_.size() > 1 ? " and others" : ""));
  }

  Card body{.anchor = {0, 0}};
  if (selection_) {
    const glm::dvec3& point = selection_->point;
    body.rows = {{.label = name_of(selection_->body), .tone = Tone::accent},
                 {"Id", std::to_string(selection_->id)},
                 {"Picked at", fmt::format("{:.3f}, {:.3f}, {:.3f}", point.x, point.y, point.z)}};
  }
  if (rig_.followed() != 0) body.rows.push_back({"Following", "T stops"});
  if (world_ != 0) body.rows.push_back({"World", std::to_string(world_)});
  if (!hidden_.empty()) {
    body.rows.push_back({"Hidden", fmt::format("{}; Shift X shows all", hidden_.size())});
  }

  Card statistics{.anchor = {1, 0}};
  // Periods end whether or not they are shown.
  if (const auto& rows = meter_.rows(feed_.shares_memory()); shows_statistics_) {
    statistics.rows = rows;
    statistics.rows.push_back({"Preset", kPresets[preset_]});
    statistics.rows.push_back({"Device", device_});
  }

  Card notice{.anchor = {0.5, 1}};
  if (notice_) notice.rows = {notice_->row};
  Overlay made{.cards = {body, statistics, trouble, notice, {{0.5, 0.5}, help}}};
  if (grip_ && pointer_ && camera_) made.tether = {{project(*camera_, grip_->position), *pointer_}};
  return made;
}

std::string Viewer::title() const {
  const std::string selected = selection_ ? name_of(selection_->body) + " - " : "";
  return fmt::format("{}{} at {}{} - Oriel", selected, printable(feed_.scene()),
                     printable(feed_.place()), connected_ ? "" : " (disconnected)");
}

}  // namespace oriel::viewer
