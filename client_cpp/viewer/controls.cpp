#include "client_cpp/viewer/controls.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

namespace oriel::viewer {
namespace {

constexpr double kDegreesPerPixel = 0.3;
/// How far a press may wander and still be a click.
constexpr double kSlackPixels = 4;
constexpr double kDoubleClickSeconds = 0.4;

constexpr std::array kHeldKeys{GLFW_KEY_W,    GLFW_KEY_A,    GLFW_KEY_S,  GLFW_KEY_D,
                               GLFW_KEY_Q,    GLFW_KEY_E,    GLFW_KEY_UP, GLFW_KEY_DOWN,
                               GLFW_KEY_LEFT, GLFW_KEY_RIGHT};

const std::vector<Row>& help() {
  static const std::vector<Row> rows{
      {.label = "Mouse", .tone = Tone::accent},
      {"Drag", "Orbit; with Alt, look around"},
      {"Right or Shift drag", "Pan"},
      {"Wheel", "Zoom to the pointer"},
      {"Click", "Select"},
      {"Double click", "Orbit about that point"},
      {"Ctrl drag", "Pull a body"},
      {},
      {.label = "Camera", .tone = Tone::accent},
      {"W A S D Q E", "Fly; faster with Shift"},
      {"Arrows, + −", "Orbit, or with Shift pan; zoom"},
      {"V", "Fly mode: dragging looks around"},
      {"F, Home", "Frame the selection; the scene"},
      {"T", "Follow the selection"},
      {"1, 3, 7", "Front, right, top; with Shift, opposite"},
      {"5", "Orthographic or perspective"},
      {},
      {.label = "Picture", .tone = Tone::accent},
      {"X", "Hide the selection; with Shift, show all"},
      {"L", "Next preset"},
      {"C", "Colour, or the next debug view"},
      {"Page Up, Down", "Another world"},
      {"P", "Screenshot"},
      {"I", "Statistics"},
      {"Esc", "Close this help, or deselect"},
      {"Ctrl Q", "Quit"},
  };
  return rows;
}

Controls& of(GLFWwindow* window) {
  return *static_cast<Controls*>(glfwGetWindowUserPointer(window));
}

bool is_shifted(GLFWwindow* window) {
  return glfwGetKey(window, GLFW_KEY_LEFT_SHIFT) == GLFW_PRESS ||
         glfwGetKey(window, GLFW_KEY_RIGHT_SHIFT) == GLFW_PRESS;
}

}  // namespace

Controls::Controls(Screen& screen, Viewer& viewer) : screen_(screen), viewer_(viewer) {
  GLFWwindow* window = screen.window();
  glfwSetWindowUserPointer(window, this);
  glfwSetMouseButtonCallback(window, [](GLFWwindow* w, int button, int action, int modifiers) {
    of(w).on_button(button, action, modifiers);
  });
  glfwSetCursorPosCallback(window,
                           [](GLFWwindow* w, double x, double y) { of(w).on_pointer(x, y); });
  glfwSetScrollCallback(window, [](GLFWwindow* w, double, double y) { of(w).on_wheel(y); });
  glfwSetKeyCallback(window, [](GLFWwindow* w, int key, int, int action, int modifiers) {
    of(w).on_key(key, action, modifiers);
  });
  glfwSetCharCallback(window, [](GLFWwindow* w, unsigned code) { of(w).on_character(code); });
  glfwSetWindowRefreshCallback(window, [](GLFWwindow* w) { of(w).screen_.invalidate(); });
}

void Controls::run() {
  constexpr double kFlightTickSeconds = 1.0 / 120;
  GLFWwindow* window = screen_.window();
  const std::vector<Row> nothing;
  while (glfwWindowShouldClose(window) == GLFW_FALSE) {
    std::optional<double> due;
    if (glfwGetWindowAttrib(window, GLFW_ICONIFIED) == GLFW_FALSE) {
      apply_held_keys();
      due = viewer_.update(shows_help_ ? help() : nothing);
    }
    if (!held_.empty()) due = kFlightTickSeconds;
    due ? glfwWaitEventsTimeout(std::max(*due, 0.0)) : glfwWaitEvents();
  }
}

void Controls::on_button(int button, int action, int modifiers) {
  if (action == GLFW_PRESS && !press_) {
    press_ = {button, modifiers, pointer_};
    if (button == GLFW_MOUSE_BUTTON_LEFT && (modifiers & GLFW_MOD_CONTROL) != 0) {
      viewer_.grab(pointer_);
    }
  }
  if (action != GLFW_RELEASE || !press_ || press_->button != button) return;
  viewer_.let_go();
  if (std::exchange(press_, std::nullopt)->moved || button != GLFW_MOUSE_BUTTON_LEFT) return;
  const bool near = glm::distance(clicked_at_, pointer_) * nominal_pixels() < kSlackPixels;
  if (near && seconds_since(clicked_) < kDoubleClickSeconds) return viewer_.orbit_about(pointer_);
  clicked_ = Clock::now();
  clicked_at_ = pointer_;
  viewer_.select_at(pointer_);
}

void Controls::on_pointer(double x, double y) {
  pointer_ = screen_.spot_at(x, y);
  if (!press_) return;
  const Spot shift = pointer_ - press_->last;
  const glm::dvec2 pixels = shift * nominal_pixels();
  if (!press_->moved && glm::length(pixels) < kSlackPixels) return;
  press_->moved = true;
  press_->last = pointer_;
  const bool left = press_->button == GLFW_MOUSE_BUTTON_LEFT;
  if (left && (press_->modifiers & GLFW_MOD_CONTROL) != 0) return viewer_.pull_to(pointer_);
  const glm::dvec2 turn = pixels * kDegreesPerPixel;
  viewer_.rig().move([&](Orbit& orbit) {
    if (!left || (press_->modifiers & GLFW_MOD_SHIFT) != 0) {
      orbit.pan(shift);
    } else if (flying_ || (press_->modifiers & GLFW_MOD_ALT) != 0) {
      orbit.look_around(-turn.x / 2, turn.y / 2);
    } else {
      orbit.turn(-turn.x, turn.y);
    }
  });
}

void Controls::on_wheel(double notches) {
  const double amount = std::clamp(0.15 * notches, -0.5, 0.5);
  Rig& rig = viewer_.rig();
  if (flying_) return rig.move([&](Orbit& orbit) { orbit.fly({0, amount, 0}); });
  // A followed body is to stay in the middle.
  const Spot fixed = rig.followed() != 0 ? Spot(0) : pointer_;
  rig.move([&](Orbit& orbit) { orbit.zoom(std::exp(-amount), fixed); });
  if (amount > 0 && seconds_since(scrolled_) > kDoubleClickSeconds) viewer_.focus_on(pointer_);
  scrolled_ = Clock::now();
}

void Controls::on_key(int key, int action, int modifiers) {
  const bool control = (modifiers & GLFW_MOD_CONTROL) != 0;
  repeated_ = action == GLFW_REPEAT;
  // These go by their place on the keyboard, whatever its layout.
  consumed_ = !control && std::ranges::count(kHeldKeys, key) != 0;
  apply_held_keys();
  if (action == GLFW_RELEASE) held_.erase(key);
  if (action != GLFW_PRESS) return;
  if (consumed_) held_.insert(key);
  if (const char* name = glfwGetKeyName(key, 0); control && name != nullptr && *name == 'q') {
    return glfwSetWindowShouldClose(screen_.window(), GLFW_TRUE);
  }

  const bool opposite = (modifiers & GLFW_MOD_SHIFT) != 0;
  Rig& rig = viewer_.rig();
  if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9) key += GLFW_KEY_0 - GLFW_KEY_KP_0;
  const bool was_orthographic = rig.orbit().orthographic;
  if (key == GLFW_KEY_1) rig.look_from(opposite ? 90 : -90, 0);
  if (key == GLFW_KEY_3) rig.look_from(opposite ? 180 : 0, 0);
  if (key == GLFW_KEY_7) rig.look_from(-90, opposite ? -90 : 90);
  if (key == GLFW_KEY_5) rig.move([](Orbit& orbit) { orbit.orthographic = !orbit.orthographic; });
  if (rig.orbit().orthographic && !was_orthographic) viewer_.measure_scene();
  if (key == GLFW_KEY_HOME) viewer_.frame_scene();
  if (key == GLFW_KEY_PAGE_UP) viewer_.change_world(-1);
  if (key == GLFW_KEY_PAGE_DOWN) viewer_.change_world(1);
  if (key == GLFW_KEY_ESCAPE && !std::exchange(shows_help_, false)) viewer_.deselect();
}

void Controls::on_character(unsigned character) {
  if (consumed_ || character > 127) return;
  if (character == '+' || character == '=' || character == '-') {
    return viewer_.rig().glide([&](Orbit& orbit) { orbit.zoom(character == '-' ? 1.25 : 0.8); });
  }
  if (repeated_) return;
  switch (std::tolower(static_cast<int>(character))) {
    case 'f':
      return viewer_.frame_selection();
    case 't':
      return viewer_.toggle_follow();
    case 'x':
      return is_shifted(screen_.window()) ? viewer_.show_all() : viewer_.hide_selection();
    case 'l':
      return viewer_.next_preset();
    case 'c':
      return viewer_.next_channel();
    case 'p':
      return viewer_.screenshot();
    case 'i':
      return viewer_.toggle_statistics();
    case 'v':
      flying_ = !flying_;
      return viewer_.notify(flying_ ? "Fly mode: dragging looks around" : "Dragging orbits");
    case 'h':
    case '?':
      shows_help_ = !shows_help_;
      return;
    default:
      return;
  }
}

void Controls::apply_held_keys() {
  // After a stall, the camera does not leap.
  const double seconds = std::min(seconds_since(flown_), 0.1);
  flown_ = Clock::now();
  if (held_.empty()) return;
  const auto axis = [&](int less, int more) {
    return seconds *
           (static_cast<double>(held_.count(more)) - static_cast<double>(held_.count(less)));
  };
  const glm::dvec3 flight(axis(GLFW_KEY_A, GLFW_KEY_D), axis(GLFW_KEY_S, GLFW_KEY_W),
                          axis(GLFW_KEY_Q, GLFW_KEY_E));
  const Spot arrows(axis(GLFW_KEY_LEFT, GLFW_KEY_RIGHT), axis(GLFW_KEY_UP, GLFW_KEY_DOWN));
  const bool shifted = is_shifted(screen_.window());
  viewer_.rig().move([&](Orbit& orbit) {
    orbit.fly(flight * (shifted ? 3.0 : 0.8));
    if (shifted) return orbit.pan(-0.6 * arrows);
    if (arrows != Spot(0)) orbit.turn(90 * arrows.x, -90 * arrows.y);
  });
}

}  // namespace oriel::viewer
