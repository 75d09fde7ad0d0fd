#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <utility>
#include <vector>

#include "server/streams/adaptation.hpp"
#include "server/streams/frame_pacer.hpp"
#include "server/streams/link_estimate.hpp"

namespace oriel::test {

/// An adaptive view of a scene that never rests, with a simulated clock, device, encoder and link.
/// The link has an endless buffer. Times are in seconds.
class SimulatedView {
 public:
  struct Frame {
    double started = 0;
    double arrived = 0;
    double scale = 1;
    double bits = 0;
    bool key = false;
    bool jpeg = false;
  };

  // These may change between runs.
  double capacity = 10e6;
  double round_trip = 0.08;
  /// Each packet is late by up to so much.
  double jitter = 0;
  /// A frame's bits for each pixel at quantizer 26.
  double detail = 0.6;
  double fixed_seconds = 0.001;
  double pixel_seconds = 1e-9;
  /// The encoder's time for a pixel of video, which delays nothing here.
  double video_seconds = 0;
  server::Conditions conditions{.pixels = 1280 * 720};

  /// Gives the frames that were encoded in that time.
  std::vector<Frame> run(double seconds) {
    if (now_ == 0) estimate = server::LinkEstimate(server::from_seconds(round_trip));
    frames_.clear();
    for (const double end = now_ + seconds; now_ < end; now_ += 0.0005) {
      while (!events_.empty() && events_.begin()->first <= now_)
        events_.extract(events_.begin()).mapped()();
      conditions.capacity = estimate.capacity();
      adaptation.set(conditions);
      const double interval = adaptation.interval();
      if (drawing_ || in_flight_ >= server::frames_in_flight(estimate.round_trip(), interval, 2) ||
          clock() < pacer_.next_start(interval, false))
        continue;
      pacer_.on_started(clock(), interval);
      draw();
    }
    return frames_;
  }

  server::Adaptation adaptation;
  server::LinkEstimate estimate{{}};

 private:
  server::Clock::time_point clock() const {
    return server::Clock::time_point(server::from_seconds(1000 + now_));
  }
  double random(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  /// Gives the time of arrival.
  double transmit(double bits) {
    link_free_ = std::max(link_free_, now_) + bits / capacity;
    return last_arrival_ = std::max(last_arrival_, link_free_ + round_trip / 2 + random(0, jitter));
  }

  void draw() {
    const server::Effort effort = adaptation.effort();
    const double pixels = conditions.pixels * effort.scale * effort.scale;
    const double seconds = (fixed_seconds + pixels * pixel_seconds) * random(0.85, 1.15);
    drawing_ = true;
    ++in_flight_;
    events_.emplace(now_ + seconds, [=, this, started = now_] {
      drawing_ = false;
      const bool jpeg = adaptation.prefers_jpeg();
      const double scale = jpeg ? 0 : effort.scale;
      const bool key = std::exchange(scale_, scale) != scale && !jpeg;
      const double stage = std::max(seconds, jpeg ? 0 : pixels * video_seconds);
      const double quantizer = adaptation.quantizer();
      const double bits =
          pixels * detail * std::exp2((26 - quantizer) / 6) * (key ? 3 : random(0.8, 1.25));
      const auto bytes = static_cast<std::uint64_t>(bits / 8) + 500;
      pacer_.on_sent(clock(), bits / conditions.capacity);
      adaptation.on_frame({effort, bytes, quantizer, key, seconds, stage}, clock());
      if (estimate.take_ping(clock())) {
        events_.emplace(transmit(400) + round_trip / 2,
                        [this] { estimate.on_ping_returned(clock()); });
      }
      frames_.push_back(
          {started, transmit(8.0 * static_cast<double>(bytes)), effort.scale, bits, key, jpeg});
      events_.emplace(frames_.back().arrived + round_trip / 2,
                      [this, sent = server::SentFrame{clock(), bytes}] {
                        --in_flight_;
                        estimate.on_delivered({&sent, 1}, clock());
                      });
    });
  }

  double now_ = 0;
  std::multimap<double, std::function<void()>> events_;
  std::mt19937 random_{1};
  server::FramePacer pacer_;
  bool drawing_ = false;
  std::uint32_t in_flight_ = 0;
  /// Of the last frame, unless that was a JPEG in place of video.
  double scale_ = 0;
  double link_free_ = 0;
  double last_arrival_ = 0;
  std::vector<Frame> frames_;
};

}  // namespace oriel::test
