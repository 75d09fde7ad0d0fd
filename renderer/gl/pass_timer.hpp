#pragma once

#include <vector>

#include "renderer/gl/object.hpp"
#include "renderer/pass_time.hpp"

namespace oriel::gl {

/// Times the passes of one job on the device's clock.
class PassTimer {
 public:
  /// Forgets earlier marks and makes the first.
  void start();

  /// Ends a pass that began at the last mark.
  void mark(const char* pass);

  /// The sum for each name, in the order of first use. Call once the job is done.
  std::vector<PassTime> times() const;

 private:
  std::vector<Object> queries_;
  std::vector<const char*> passes_;
};

}  // namespace oriel::gl
