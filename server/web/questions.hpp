#pragma once

#include <deque>

#include "server/background.hpp"
#include "server/web/inspection.hpp"
#include "server/web/limits.hpp"
#include "server/web/page_outlet.hpp"
#include "server/web/throttle.hpp"
#include "server/web/timeline.hpp"

namespace oriel::server::web {

/// A page's inspections, which a worker answers one at a time, so that measuring a million bodies
/// holds up no step and no frame. For the network thread only.
class Questions {
 public:
  Questions(Daemon& daemon, Client& client, Timeline& timeline, WebSocket& socket, PageOutlet& page)
      : client_(client), timeline_(timeline), socket_(socket), page_(page), background_(daemon) {}

  /// Its owner must add no more until this is false, and is resumed then.
  bool full() const { return waiting_.size() >= kMaxQuestions; }

  void add(std::uint64_t request, Inspection inspect, const Json& keys) {
    waiting_.push_back({request, inspect, std::make_shared<const Json>(keys)});
    resume();
  }

  void resume() {
    if (working_ || waiting_.empty()) return;
    const Clock::time_point start = Clock::now();
    if (start < throttle_.ready()) {
      socket_.set_timer(throttle_.ready());
      return;
    }
    working_ = true;
    background_.run<Json>(
        [question = waiting_.front(), version = client_.shown().scene.version(),
         tree = timeline_.tree()] {
          try {
            return question.inspect(*question.keys, *version, *tree);
          } catch (const JsonError&) {
            throw current_failure().error();
          }
        },
        [this, start](Background::Result<Json>& result) { finish(result, start); });
  }

 private:
  struct Question {
    std::uint64_t request;
    Inspection inspect;
    std::shared_ptr<const Json> keys;
  };

  void finish(Background::Result<Json>& result, Clock::time_point start) {
    if (const auto* error = std::get_if<Error>(&result)) {
      page_.error(waiting_.front().request, Failure::from(*error));
    } else {
      page_.result(waiting_.front().request, std::move(std::get<Json>(result)));
    }
    waiting_.pop_front();
    working_ = false;
    throttle_.spend_since(start);
    socket_.set_timer(start);
  }

  Client& client_;
  Timeline& timeline_;
  WebSocket& socket_;
  PageOutlet& page_;
  std::deque<Question> waiting_;
  bool working_ = false;
  Throttle throttle_;
  Background background_;
};

}  // namespace oriel::server::web
