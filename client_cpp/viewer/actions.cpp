// What the user can do that takes a question to the daemon.
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "client_cpp/viewer/screenshot.hpp"
#include "client_cpp/viewer/viewer.hpp"
#include "protocol/text.hpp"

namespace oriel::viewer {

void Viewer::pick(Spot spot, std::function<void(const std::optional<Hit>&)> then) {
  if (!connected_) return;
  ask([this, spot, shown = picture(), then = std::move(then)] {
    return [then, hit = feed_.pick(shown, spot)] { then(hit); };
  });
}

void Viewer::locate(std::uint32_t id, std::function<void(const Location&)> then) {
  if (!connected_) return;
  ask([this, request = Locate{id, world_}, then = std::move(then)] {
    return [then, location = feed_.locate(request)] { then(location); };
  });
}

void Viewer::select_at(Spot spot) {
  pick(spot, [this](const std::optional<Hit>& hit) {
    selection_ = hit;
    if (!hit || !feed_.may_edit()) return;
    ask([this, clicked = *hit] {
      feed_.report(clicked);
      return nullptr;
    });
  });
}

void Viewer::orbit_about(Spot spot) {
  pick(spot, [this](const std::optional<Hit>& hit) {
    if (!hit) return;
    rig_.glide([target = rig_.relative(hit->point)](Orbit& orbit) {
      orbit.focus(target);
      orbit.target = target;
    });
  });
}

void Viewer::focus_on(Spot spot) {
  if (rig_.followed() != 0 || rig_.orbit().orthographic) return;
  pick(spot, [this](const std::optional<Hit>& hit) {
    if (!hit || rig_.gliding() || rig_.followed() != 0) return;
    Orbit next = rig_.orbit();
    next.focus(hit->point);
    // A far floor would make every move coarse.
    if (next.distance < 3 * rig_.orbit().distance) rig_.move([&](Orbit& orbit) { orbit = next; });
  });
}

void Viewer::frame_scene() {
  locate(0, [this](const Location& scene) {
    content_ = {vector_of(scene.low), vector_of(scene.high)};
    rig_.stop_following();
    rig_.glide([&](Orbit& orbit) { orbit.frame(content_, screen_.aspect()); });
  });
}

void Viewer::frame_selection() {
  if (!selection_) return frame_scene();
  locate(selection_->id, [this, id = selection_->id](const Location& body) {
    if (rig_.followed() != id) rig_.stop_following();
    const glm::dvec3 origin = rig_.followed() == id ? vector_of(body.position) : glm::dvec3(0);
    const Box box{vector_of(body.low) - origin, vector_of(body.high) - origin};
    rig_.glide([&](Orbit& orbit) { orbit.frame(box, screen_.aspect()); });
  });
}

void Viewer::toggle_follow() {
  if (rig_.followed() != 0 && (!selection_ || selection_->id == rig_.followed())) {
    return rig_.stop_following();
  }
  if (!selection_) return notify("Click a body first");
  locate(selection_->id, [this, id = selection_->id](const Location& body) {
    rig_.stop_following();
    offsets_.clear();
    rig_.follow(id, vector_of(body.position));
  });
}

void Viewer::hide_selection() {
  if (!selection_) return notify("Click a body first");
  hidden_.push_back(selection_->body.node);
  selection_.reset();
}

void Viewer::show_all() { hidden_.clear(); }

void Viewer::change_world(int by) {
  world_ = static_cast<std::uint32_t>(std::max(static_cast<int>(world_) + by, 0));
  rig_.stop_following();
  selection_.reset();
}

void Viewer::screenshot() {
  if (shooting_ || !connected_) return;
  Picture exact = picture();
  exact.selected.clear();
  exact.settings["preset"] = "ultra";
  notify("Taking a screenshot…");
  errands_.start(shooting_, [this, exact] {
    return [this, path = save_screenshot(feed_.capture(exact))] {
      std::puts(path.c_str());
      std::fflush(stdout);
      notify("Saved " + printable(path.string(), 200));
    };
  });
}

void Viewer::grab(Spot spot) {
  if (!feed_.may_edit()) return notify("This address can only look", Tone::warning);
  pointer_ = spot;
  pick(spot, [this](const std::optional<Hit>& hit) {
    if (!hit || !pointer_ || !camera_) return;
    grip_ = {.drag = {.id = hit->id, .local = hit->body.local},
             .depth = depth_of(*camera_, hit->point),
             .position = vector_of(hit->body.position)};
  });
}

void Viewer::pull() {
  // The body and a following camera move while the pointer rests.
  constexpr double kRepeatSeconds = 0.03;
  if (!grip_ || pulling_ || seconds_since(pulled_) < kRepeatSeconds) return;
  pulled_ = Clock::now();
  Drag drag;  // lets go
  if (pointer_) {
    drag = grip_->drag;
    drag.target = point_of(unproject(*camera_, *pointer_, grip_->depth));
  } else {
    grip_.reset();
  }
  errands_.start(pulling_, [this, drag]() -> Errands::Sequel {
    try {
      feed_.drag(drag);
      if (drag.id == 0) return nullptr;
      return [this, body = feed_.locate({.id = drag.id})] {
        if (grip_) grip_->position = vector_of(body.position);
      };
    } catch (const Error& error) {
      return [this, error] {
        grip_.reset();
        notify(printable(error.what(), 200), Tone::warning);
      };
    }
  });
}

}  // namespace oriel::viewer
