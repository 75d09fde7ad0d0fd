#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <variant>

#include "protocol/png.hpp"
#include "server/daemon.hpp"

namespace oriel::server {

/// Has slow work done by the daemon's workers, on behalf of an object of the network thread.
class Background {
 public:
  template <class T>
  using Result = std::variant<T, Error>;

  explicit Background(Daemon& daemon) : daemon_(daemon) {}

  /// `done` gets what `work` returned or threw, on the network thread, unless this has ended.
  /// Either may be destroyed on any thread.
  template <class T>
  void run(std::function<T()> work, std::function<void(Result<T>&)> done) {
    daemon_.workers([&network = daemon_.network, alive = std::weak_ptr(alive_),
                     work = std::move(work), done = std::move(done)] {
      if (alive.expired()) return;
      Result<T> result;
      try {
        result = work();
      } catch (const std::exception&) {
        result = current_error();
      }
      network([alive, done, result = std::move(result)]() mutable {
        if (!alive.expired()) done(result);
      });
    });
  }

  /// Of a frame that has the raw colour channel only.
  void make_png(const CameraFrame& frame, std::function<void(Result<std::string>&)> done) {
    run<std::string>(
        [frame] {
          return png_file(frame.images.front().bytes.span(), frame.camera.width,
                          frame.camera.height);
        },
        std::move(done));
  }

 private:
  Daemon& daemon_;
  const std::shared_ptr<const bool> alive_ = std::make_shared<bool>();
};

}  // namespace oriel::server
