#include "server/replicas/follower.hpp"

#include <algorithm>

#include "protocol/checks.hpp"
#include "protocol/recording/transitions.hpp"
#include "server/limits.hpp"
#include "server/replicas/console_feed.hpp"
#include "server/replicas/replica.hpp"

namespace oriel::server {

/// A replica's viewers of one scene. They ask its producers for steps, and keep it from expiring.
class Follower::Audience final : public SceneMember {
 public:
  Audience(SceneDirectory& scenes, const std::string& name)
      : scenes_(scenes), scene_(scenes.enter(name, *this)) {}
  ~Audience() {
    due_ = false;
    scenes_.leave(scene_, *this);
  }
  Audience(const Audience&) = delete;
  Audience& operator=(const Audience&) = delete;

  Steering& steering() const { return scene_.steering; }
  void demand() {
    due_ = true;
    steering().update_demand();
  }

  void update_views() override { due_ = false; }
  std::size_t view_count() const override { return 1; }
  bool is_due() override { return due_; }

 private:
  SceneDirectory& scenes_;
  HostedScene& scene_;
  bool due_ = false;
};

struct Follower::Feed {
  std::uint64_t key = 0;
  VersionPtr version;
  std::uint64_t steps = 0;
  ConsoleFeed consoles;
  /// For the worker.
  TransitionEncoder encoder;
};

struct Follower::Round {
  /// A `Transition` among the news that is still to be filled in.
  struct Work {
    std::size_t place;
    std::shared_ptr<Feed> feed;
    Snapshot snapshot;
  };

  std::vector<Body> news;
  std::vector<Work> work;
  /// How many it answers.
  std::size_t polls = 1;
};

Follower::Follower(Daemon& daemon, Link& link) : daemon_(daemon), link_(link) {
  if (daemon.replica != nullptr) daemon.replica->require_caught_up();
  daemon_.followers.push_back(this);
}

Follower::~Follower() { std::erase(daemon_.followers, this); }

void Follower::handle(Message message) {
  if (const auto* poll = std::get_if<Poll>(&message.body)) {
    check_limit(polls_.size() + 1, kMaxPolls, "polls that wait", "");
    polls_.push_back({message.request, poll->at_once});
    return resume();
  }
  if (auto* topic = std::get_if<Topic>(&message.body)) {
    topic_ = std::move(topic->scene);
  } else {
    pass_on(message.body);
  }
  if (message.request != 0) link_.send({message.request, Done{}}, nullptr);
}

void Follower::pass_on(Body& input) {
  const auto* demand = std::get_if<Demand>(&input);
  if (demand != nullptr && !demand->wanted) {
    audiences_.erase(topic_);
    return;
  }
  if (!audiences_.contains(topic_)) {
    audiences_.emplace(topic_, std::make_unique<Audience>(daemon_.scenes, topic_));
  }
  Audience& audience = *audiences_.at(topic_);
  if (demand != nullptr) {
    audience.demand();
  } else if (const auto* control = std::get_if<ControlInput>(&input)) {
    audience.steering().control(*control);
  } else if (auto* pick = std::get_if<Pick>(&input)) {
    audience.steering().pick(std::move(*pick));
  } else if (auto* drag = std::get_if<Drag>(&input)) {
    audience.steering().drag(audience, std::move(*drag));
  } else {
    throw Error(ErrorCode::malformed, "body", "is not a request that a replica may send");
  }
}

void Follower::on_news() {
  // The round starts from a timer, so that the producer's answer is not kept waiting for it.
  if (!std::exchange(has_news_, true) && !polls_.empty())
    link_.set_timer(looked_at_ + kRoundInterval);
}

void Follower::resume() {
  if (polls_.empty() || encoding_) return;
  // Or else the replicas of a replica would take old news for health.
  if (daemon_.replica != nullptr && !daemon_.replica->caught_up()) return link_.hang_up();
  const auto urgent = std::find_if(polls_.rbegin(), polls_.rend(), std::mem_fn(&Asked::at_once));
  const Clock::time_point now = Clock::now();
  const Clock::time_point due = has_news_ || urgent != polls_.rend()
                                    ? looked_at_ + kRoundInterval
                                    : answered_at_ + daemon_.limits.time(Limit::heartbeat_time);
  if (now < due) return link_.set_timer(due);

  looked_at_ = now;
  has_news_ = false;
  encoding_ = true;
  Round round{.polls = std::max<std::size_t>(polls_.rend() - urgent, 1)};
  gather(round);
  background_.run<Round>(
      [round = std::move(round)]() mutable {
        for (const Round::Work& work : std::exchange(round.work, {})) {
          std::get<Transition>(round.news[work.place]).bytes =
              work.feed->encoder.encode(work.snapshot);
        }
        return std::move(round);
      },
      [this](auto& result) { deliver(result); });
}

void Follower::gather(Round& round) {
  const std::map<std::string, HostedScene>& scenes = daemon_.scenes.all();
  std::erase_if(feeds_, [&](const auto& entry) {
    const auto scene = scenes.find(entry.first);
    if (scene != scenes.end() && scene->second.key == entry.second->key && scene->second.exists()) {
      return false;
    }
    round.news.insert(round.news.end(), {Topic{entry.first}, DeleteScene{}});
    return true;
  });
  for (const auto& [name, scene] : scenes) {
    if (!scene.exists()) continue;
    std::shared_ptr<Feed>& feed = feeds_[name];
    if (!feed) {
      feed = std::make_shared<Feed>();
      feed->key = scene.key;
    }
    if (feed->version != scene.scene.version()) {
      feed->version = scene.scene.version();
      const std::uint64_t steps =
          scene.steps_applied - std::exchange(feed->steps, scene.steps_applied);
      round.news.insert(round.news.end(), {Topic{name}, Transition{.steps = steps}});
      round.work.push_back({round.news.size() - 1, feed, scene.snapshot()});
    }
    feed->consoles.report(scene, round.news);
  }
}

void Follower::deliver(Background::Result<Round>& result) {
  encoding_ = false;
  if (const auto* error = std::get_if<Error>(&result)) {
    link_.send({0, Failure::from(*error)}, nullptr);
    return link_.hang_up();
  }
  auto& round = std::get<Round>(result);
  for (Body& body : round.news) link_.send({0, std::move(body)}, nullptr);
  for (; round.polls > 0; --round.polls, polls_.pop_front()) {
    link_.send({polls_.front().request, Done{}}, nullptr);
  }
  answered_at_ = Clock::now();
  resume();
}

}  // namespace oriel::server
