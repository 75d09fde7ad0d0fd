#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>

#include "client_cpp/viewer/errands.hpp"
#include "client_cpp/viewer/feed.hpp"
#include "client_cpp/viewer/meter.hpp"
#include "client_cpp/viewer/rig.hpp"
#include "client_cpp/viewer/screen.hpp"

namespace oriel::viewer {

/// What the window shows, and all that its user can do. For the main thread only; no call waits.
class Viewer {
 public:
  /// Connects, or throws. `wake` makes the main thread call `update`.
  Viewer(Screen& screen, const std::string& address, const std::function<void()>& wake);
  ~Viewer() { feed_.close(); }
  Viewer(const Viewer&) = delete;
  Viewer& operator=(const Viewer&) = delete;

  /// Takes news, tells the daemon of changes, and draws. Gives the seconds after which it must be
  /// called again even with no event.
  std::optional<double> update(const std::vector<Row>& help);

  Rig& rig() { return rig_; }
  void notify(std::string text, Tone tone = Tone::plain);

  void select_at(Spot spot);
  void deselect() { selection_.reset(); }
  void orbit_about(Spot spot);
  /// Makes zooming close in on the surface there, not on a depth that it would pass or never reach.
  void focus_on(Spot spot);
  /// Asks for the scene's bounds, and frames its first content unless the user has chosen a view.
  void measure_scene();
  void frame_scene();
  void frame_selection();
  void toggle_follow();
  void hide_selection();
  void show_all();
  void next_preset();
  void next_channel();
  void change_world(int by);
  void toggle_statistics() { shows_statistics_ = !shows_statistics_; }
  void screenshot();

  /// Holds the body at that spot, for its producer to pull toward the pointer.
  void grab(Spot spot);
  void pull_to(Spot spot) { pointer_ = spot; }
  void let_go() { pointer_.reset(); }

 private:
  struct Grip {
    Drag drag;
    /// The pointer moves in the plane this far from the camera.
    double depth = 0;
    /// Where the body was last seen.
    glm::dvec3 position{};
  };
  struct Notice {
    Row row;
    Clock::time_point start;
  };

  /// Starts the next when the last has been answered, so that none is lost or overtaken.
  void ask(std::function<Errands::Sequel()> question) { questions_.push_back(std::move(question)); }
  void pick(Spot spot, std::function<void(const std::optional<Hit>&)> then);
  void locate(std::uint32_t id, std::function<void(const Location&)> then);
  void take_news();
  void pull();
  Picture picture() const;
  Overlay overlay(const std::vector<Row>& help);
  std::string title() const;

  Screen& screen_;
  Feed feed_;
  Rig rig_;
  Meter meter_;

  std::optional<Hit> selection_;
  std::vector<std::string> hidden_;
  std::uint32_t world_ = 0;
  std::size_t preset_ = 0;
  std::size_t channel_ = 0;
  bool shows_statistics_ = false;
  /// The scene's bounds when last asked, and whether it had anything in it.
  Box content_;
  bool has_content_ = false;
  bool measure_again_ = false;
  std::optional<Spot> pointer_;
  std::optional<Grip> grip_;
  Clock::time_point pulled_;

  std::optional<Picture> sent_;
  /// For each input that follows a body, the eye's offset from it.
  std::map<std::uint64_t, glm::dvec3> offsets_;
  /// Of the frame on the screen.
  std::optional<Camera> camera_;
  std::vector<std::string> diverged_;
  bool connected_ = true;
  std::string failure_;
  std::string device_;
  std::optional<Notice> notice_;

  std::deque<std::function<Errands::Sequel()>> questions_;
  bool asking_ = false;
  bool measuring_ = false;
  bool shooting_ = false;
  bool pulling_ = false;
  /// Last, since its threads use the rest.
  Errands errands_;
};

/// As "balls[3]".
std::string name_of(const Location& body);

}  // namespace oriel::viewer
