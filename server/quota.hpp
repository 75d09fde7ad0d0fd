#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "protocol/limit_table.hpp"
#include "protocol/scene_version.hpp"
#include "server/budget.hpp"

namespace oriel::server {

/// What all scenes may hold, and do.
struct MemoryLedger {
  Limits limits;
  std::uint64_t total = 0;
};

/// Keeps one scene within the ledger's limits. What can never fit is `limit_exceeded`, and what
/// could once others let go is `busy`. For the network thread only.
class Quota {
 public:
  explicit Quota(std::shared_ptr<MemoryLedger> ledger) : ledger_(std::move(ledger)) {}
  ~Quota() { ledger_->total -= content_; }
  Quota(const Quota&) = delete;
  Quota& operator=(const Quota&) = delete;

  /// Takes that as the scene's content, at a cost that follows the change, and gives its bytes.
  std::uint64_t measure(const SceneVersion& version);
  /// Throws if a step from `now` to `next` would grow the scene too far.
  void admit(const SceneVersion& now, const SceneVersion& next);

  /// Throws if so much of `what`, such as "the picture", is more than the whole quota.
  void check_fits(std::uint64_t bytes, const char* what) const;
  /// For uploads that wait for their step, and pictures that wait for the device. Together they may
  /// take the quota once more, so that a full scene can be drawn and replaced.
  Budget::Charge charge(std::uint64_t bytes);

 private:
  /// `sign` is 1 for what the scene gains, and -1 for what it loses.
  void count(const SceneNode& node, int sign);
  void count(const Patch& layer, int sign);
  void count(const Resource& resource, int sign);
  void check_total(std::uint64_t bytes) const;

  const std::shared_ptr<MemoryLedger> ledger_;
  SceneVersion counted_;
  std::uint64_t content_ = 0;
  std::unordered_map<const void*, std::int64_t> uses_;
  /// Charges may outlast this.
  const std::shared_ptr<std::uint64_t> waiting_ = std::make_shared<std::uint64_t>(0);
};

}  // namespace oriel::server
