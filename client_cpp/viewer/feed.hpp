#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "client_cpp/frame.hpp"
#include "client_cpp/viewer/orbit.hpp"
#include "protocol/error.hpp"
#include "protocol/picture.hpp"
#include "protocol/status.hpp"
#include "protocol/steering.hpp"

namespace oriel::inline client {
class Session;
}

namespace oriel::viewer {

/// What a pixel shows.
struct Hit {
  std::uint32_t id = 0;
  glm::dvec3 point{};
  glm::dvec3 normal{};
  Location body;
};

/// One live view of a daemon's scene, which outlasts restarts, and questions about what it shows.
class Feed {
 public:
  struct News {
    std::optional<Frame> frame;
    /// Why the view cannot be drawn.
    std::optional<Error> error;
    bool connected = true;
  };

  /// Connects, or throws. `wake` is called, on another thread, when there is news.
  Feed(const std::string& address, std::function<void()> wake);
  ~Feed();

  std::string scene() const;
  /// HOST:PORT.
  std::string place() const;
  bool may_edit() const { return may_edit_; }
  bool shares_memory() const { return shares_memory_; }

  /// Opens the view, or changes it. Frames that show this have the result as `stream.input`.
  std::uint64_t show(Picture picture);
  /// The daemon draws no more until this has been called, so a hidden window costs nothing.
  News take();
  /// Calls that are waiting throw.
  void close();

  // These wait for the daemon, and are for any thread.

  std::optional<Hit> pick(Picture picture, Spot spot) const;
  Location locate(const Locate& request) const;
  Frame capture(Picture picture) const;
  Status status() const;
  /// Passes these on to the producers.
  void report(const Hit& hit) const;
  void drag(const Drag& drag) const;

 private:
  void receive();

  const std::shared_ptr<Session> session_;
  const std::function<void()> wake_;
  const bool may_edit_;
  const bool shares_memory_;
  std::uint32_t view_ = 0;
  std::mutex mutex_;
  std::condition_variable taken_;
  News news_;
  bool closed_ = false;
  std::thread receiver_;
};

}  // namespace oriel::viewer
