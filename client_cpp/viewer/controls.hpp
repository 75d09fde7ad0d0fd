#pragma once

#include <optional>
#include <set>

#include "client_cpp/viewer/viewer.hpp"

namespace oriel::viewer {

/// The mouse and the keys, bound as in the browser viewer.
class Controls {
 public:
  /// Takes the events of the screen's window, which are only handled within `run`.
  Controls(Screen& screen, Viewer& viewer);
  Controls(const Controls&) = delete;
  Controls& operator=(const Controls&) = delete;

  /// Handles events and draws until the window is closed. It sleeps while nothing happens.
  void run();

 private:
  struct Press {
    int button = 0;
    int modifiers = 0;
    Spot last{};
    bool moved = false;
  };

  void on_button(int button, int action, int modifiers);
  void on_pointer(double x, double y);
  void on_wheel(double notches);
  void on_key(int key, int action, int modifiers);
  void on_character(unsigned character);
  /// Flies for as long as keys have been held since the last call.
  void apply_held_keys();
  /// Of the picture's height.
  double nominal_pixels() const { return screen_.size()[1] / screen_.scale(); }

  Screen& screen_;
  Viewer& viewer_;
  Spot pointer_{};
  std::optional<Press> press_;
  Spot clicked_at_{};
  Clock::time_point clicked_;
  Clock::time_point scrolled_;
  std::set<int> held_;
  Clock::time_point flown_;
  /// The key event before a character was a repeat, or one of the keys that are held.
  bool repeated_ = false;
  bool consumed_ = false;
  bool flying_ = false;
  bool shows_help_ = false;
};

}  // namespace oriel::viewer
