#include "client_cpp/link/faults.hpp"

#include <string_view>

namespace oriel::inline client {

// Every commit raises one of these, and a step makes at most one, so the list stays short.
std::shared_ptr<Fault> Faults::record(const Error& error) {
  const std::lock_guard lock(mutex_);
  for (const auto& fault : pending_) {
    if (!fault->raised() && std::string_view(fault->error().what()) == error.what()) return fault;
  }
  return pending_.emplace_back(std::make_shared<Fault>(error));
}

std::optional<Error> Faults::take_pending() {
  const std::lock_guard lock(mutex_);
  while (!pending_.empty()) {
    const std::shared_ptr<Fault> oldest = std::move(pending_.front());
    pending_.pop_front();
    if (!oldest->raised()) return oldest->error();
  }
  return {};
}

void Faults::set_standing(const std::optional<Error>& error) {
  const std::lock_guard lock(mutex_);
  if (!error || !standing_) standing_ = error ? std::make_shared<Fault>(*error) : nullptr;
}

void Faults::raise_standing() {
  const std::lock_guard lock(mutex_);
  if (standing_) standing_->raise();
}

std::optional<Error> Faults::unraised_standing() {
  const std::lock_guard lock(mutex_);
  return standing_ && !standing_->raised() ? std::optional(standing_->error()) : std::nullopt;
}

void Faults::end(const Error& reason) {
  const std::lock_guard lock(mutex_);
  if (ended_) return;
  end_ = reason;
  ended_ = true;
}

void Faults::raise_if_ended() const {
  if (ended_) throw Error(*end_);
}

}  // namespace oriel::inline client
