// Pictures that are still to come.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "client_cpp/frame.hpp"
#include "protocol/value.hpp"

namespace oriel::inline client {

class Session;
struct Reply;

/// A capture that is under way. Dropping every copy abandons it.
class Future {
 public:
  Future(std::shared_ptr<Session> session, std::shared_ptr<Reply> reply)
      : session_(std::move(session)), reply_(std::move(reply)) {}

  /// Whether `result` would return or throw at once.
  bool done() const;
  /// A frame for each camera. After `timeout` seconds it throws, and may be called again.
  std::vector<Frame> result(std::optional<double> timeout = {}) const;

 private:
  std::shared_ptr<Session> session_;
  std::shared_ptr<Reply> reply_;
};

/// Live frames of the newest step. A still scene with a still camera sends none. A view outlasts a
/// restart of the daemon, and closes when it is destroyed.
class View {
 public:
  View(std::shared_ptr<Session> session, std::uint32_t number)
      : session_(std::move(session)), number_(number) {}
  View(View&&) noexcept = default;
  View& operator=(View&& other) noexcept;
  ~View();

  /// The newest frame that has not been taken; waits for one. Nothing after `timeout` seconds, or
  /// once the view or its client is closed.
  std::optional<Frame> next(std::optional<double> timeout = {}) const;
  /// These two do not wait. Frames that are already under way show what was set before;
  /// `stream.input` reaches the number that is returned in the first frame that shows the change.
  std::uint64_t set_camera(const Camera& camera) const;
  std::uint64_t set(const Patch& settings) const;
  void close() const;

 private:
  std::shared_ptr<Session> session_;
  std::uint32_t number_;
};

}  // namespace oriel::inline client
