#include "server/streams/directory.hpp"

#include <algorithm>

#include "server/streams/stream.hpp"

namespace oriel::server {

std::uint64_t StreamDirectory::add(Stream& stream) {
  streams_.push_back(&stream);
  return ++last_number_;
}

void StreamDirectory::remove(Stream& stream) { std::erase(streams_, &stream); }

void StreamDirectory::update_all() {
  // An update may make and end streams.
  std::vector<std::shared_ptr<Stream>> held;
  held.reserve(streams_.size());
  for (Stream* stream : streams_) held.push_back(stream->shared_from_this());
  for (const auto& stream : held) stream->update();
}

int StreamDirectory::busy(Clock::time_point now) {
  using namespace std::chrono_literals;
  if (now < counted_ + 100ms) return busy_;
  counted_ = now;
  const auto count = std::count_if(streams_.begin(), streams_.end(), [&](const Stream* stream) {
    return now < stream->started_at() + 2s;
  });
  busy_ = std::max(static_cast<int>(count), 1);
  crowded_ = busy_ > (crowded_ ? 1 : 3);
  return busy_;
}

}  // namespace oriel::server
