#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <optional>

#include "protocol/error.hpp"

namespace oriel::server {

/// How far a scene's latest guests have got. One that reconnects sends again the steps that it has
/// no answer to, and unlike a producer it has no content to start them from.
class GuestSteps {
 public:
  /// Calls `apply`, unless that client's step has come before. Then it gives false, or throws what
  /// the step was refused with, if it was the last to be.
  template <class Apply>
  bool apply_once(std::uint64_t client, std::uint64_t number, Apply apply) {
    Guest& guest = find(client);
    if (number <= guest.last) {
      if (guest.refusal && number == guest.refused) throw Error(*guest.refusal);
      return false;
    }
    guest.last = number;
    try {
      apply();
    } catch (const Error& error) {
      guest.refused = number;
      guest.refusal = error;
      throw;
    }
    return true;
  }

 private:
  struct Guest {
    std::uint64_t client = 0;
    std::uint64_t last = 0;
    std::uint64_t refused = 0;
    std::optional<Error> refusal;
  };

  static constexpr std::size_t kMostGuests = 1024;

  Guest& find(std::uint64_t client) {
    const auto found = std::ranges::find(guests_, client, &Guest::client);
    if (found != guests_.end()) {
      guests_.splice(guests_.begin(), guests_, found);
    } else {
      guests_.push_front({.client = client});
      if (guests_.size() > kMostGuests) guests_.pop_back();
    }
    return guests_.front();
  }

  /// The latest first.
  std::list<Guest> guests_;
};

}  // namespace oriel::server
