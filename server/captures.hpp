#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "server/outlet.hpp"

namespace oriel::server {

/// One connection's captures that have not been answered. For the network thread only.
class Captures {
 public:
  Captures(Daemon& daemon, Outlet& outlet) : daemon_(daemon), outlet_(outlet) {}
  ~Captures();
  Captures(const Captures&) = delete;
  Captures& operator=(const Captures&) = delete;

  /// `step_bytes` is about what the subject's version does not share with the last capture's.
  /// Throws `busy` if the queue is full.
  void add(std::uint64_t request, Subject subject, std::uint64_t step_bytes, Quota& quota);

 private:
  struct Pending {
    std::shared_ptr<Shot> shot;
    Budget::Charge pixels;
    Budget::Charge version;
    Budget::Charge quota;
  };

  void finish(std::uint64_t number, std::uint64_t request, Outcome& outcome);

  Daemon& daemon_;
  Outlet& outlet_;
  std::unordered_map<std::uint64_t, Pending> pending_;
  std::uint64_t last_number_ = 0;
};

}  // namespace oriel::server
