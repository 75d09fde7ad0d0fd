#include "client_cpp/link/daemon_sink.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client_cpp/link/footprint.hpp"
#include "protocol/checks.hpp"
#include "protocol/discovery.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

// How long `close` waits while nothing moves: for a daemon that is silent, and one that is gone.
constexpr double kCloseSilentSeconds = 5;
constexpr double kCloseGoneSeconds = 1;

Address address_to_join(const ConnectOptions& options) {
  check_temporary(options.temporary);
  if (!options.producer.empty()) check_name(options.producer, "producer");
  Address address = resolve_address(options.address);
  if (!options.scene.empty()) address.scene = options.scene;
  check_name(address.scene, "scene");
  return address;
}

}  // namespace

DaemonSink::DaemonSink(const ConnectOptions& options)
    : Sink(options.wait_hook),
      producer_(options.producer),
      timeout_(options.timeout),
      link_(std::make_shared<Link>(address_to_join(options), options)),
      may_edit_(link_->welcome().role == Role::edit) {}

std::unique_ptr<DaemonSink> DaemonSink::start(const LocalOptions& options,
                                              const std::vector<std::string>& command) {
  auto started = std::make_unique<PrivateDaemon>(options, command);
  std::unique_ptr<DaemonSink> sink;
  try {
    sink = std::make_unique<DaemonSink>(ConnectOptions{.address = started->read_address(options),
                                                       .lossless = options.lossless,
                                                       .timeout = options.timeout,
                                                       .wait_hook = options.wait_hook});
  } catch (const Error& error) {
    const std::string words = started->last_words();
    if (words.empty()) throw;
    throw Error(error.code(), "", "the private daemon did not start: " + words);
  }
  started->forward_log();
  sink->is_private_ = true;
  sink->private_daemon_ = std::move(started);
  sink->link_->end_when_lost({ErrorCode::disconnected, "", "the private daemon has stopped"});
  return sink;
}

std::shared_ptr<Reply> DaemonSink::submit(Body request) {
  faults().raise_if_ended();
  const auto* capture = std::get_if<Capture>(&request);
  auto reply = std::make_shared<Reply>();
  Outgoing outgoing{.reply = reply,
                    .bytes = kOverheadBytes + (capture != nullptr ? bytes_of(capture->picture) : 0),
                    .pixel_bytes = capture != nullptr ? bytes_of_pixels(capture->picture) : 0};
  outgoing.request = std::make_shared<const Body>(std::move(request));
  const std::lock_guard lock(mutex_);
  outgoing.needs = outgoing.leaves = committed_;
  link_->queue().push(std::move(outgoing));
  return reply;
}

void DaemonSink::wait_for_room(std::string_view what) {
  link_->wait([this] { return !full(); }, {timeout_, timeout_}, what);
}

bool DaemonSink::add(Delta delta, std::size_t edit_bytes) {
  const std::lock_guard lock(mutex_);
  const bool restorable = !producer_.empty() && (committed_.version || edit_bytes > 0);
  if (restorable && !committed_.version) take_over_producer();
  const Checkpoint after{delta.number(), restorable ? delta.after() : nullptr};
  return link_->queue().push({.needs = std::exchange(committed_, after),
                              .leaves = after,
                              .delta = std::move(delta),
                              .bytes = kOverheadBytes + edit_bytes});
}

// The daemon lets a client supersede one of the same process, as when a notebook's cell runs again.
// The old one must not come back after a restart and restore its scene over the new one's.
void DaemonSink::take_over_producer() {
  static auto* const holders = new std::map<std::string, std::weak_ptr<Link>>;
  const Address& address = link_->address();
  const std::string key =
      fmt::format("{} {} {}\n{}", process_id(), host_and_port(address), address.scene, producer_);
  std::shared_ptr<Link> superseded;
  {
    const auto lock = hold_off_fork();
    std::erase_if(*holders, [](const auto& holder) { return holder.second.expired(); });
    superseded = std::exchange((*holders)[key], link_).lock();
  }
  if (!superseded) return;
  superseded->end_when_lost({ErrorCode::forbidden, "producer",
                             "a newer client in this process took over " + in_quotes(producer_)});
}

void DaemonSink::flush() {
  try {
    ask<Done>(Flush{}, "flush");
  } catch (const Error& error) {
    if (error.code() == ErrorCode::io) faults().raise_standing();
    throw;
  }
}

std::optional<Error> DaemonSink::drain() {
  const SendQueue& queue = link_->queue();
  if (queue.pending_steps() == 0) return {};
  try {
    // Its answer confirms the steps, even behind a capture that was abandoned.
    const std::shared_ptr<Reply> receipt = submit(Flush{});
    const Patience patience{queue.lossless() ? timeout_ : std::min(timeout_, kCloseSilentSeconds),
                            std::min(timeout_, kCloseGoneSeconds)};
    link_->wait([&] { return queue.pending_steps() == 0; }, patience, "close");
    return {};
  } catch (const Error& error) {
    const std::lock_guard lock(mutex_);
    const std::uint64_t count = queue.pending_steps();
    const std::uint64_t last = committed_.step;
    const std::string steps =
        count == 1 ? fmt::format("1 step (number {}) was", last)
                   : fmt::format("{} steps ({} to {}) were", count, last - count + 1, last);
    return Error(error.code(), "",
                 fmt::format("{} not sent, or not confirmed; {}", steps, error.what()));
  }
}

void DaemonSink::stop() {
  link_->stop();
  if (private_daemon_) run_unlocked([this] { private_daemon_.reset(); });
}

}  // namespace oriel::inline client
