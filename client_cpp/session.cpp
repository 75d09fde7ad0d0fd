#include "client_cpp/session.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "client_cpp/link/footprint.hpp"

namespace oriel::inline client {
namespace {

// A producer is told once its recording has held it up for so long in all.
constexpr double kSlowedSeconds = 0.5;

}  // namespace

void check_timeout(double seconds) {
  if (seconds > 0) return;
  throw Error(ErrorCode::out_of_range, "timeout", fmt::format("must be above 0, not {}", seconds));
}

void warn(std::string_view message) {
  std::fputs(fmt::format("oriel: {}\n", message).c_str(), stderr);
}

std::shared_ptr<Session> Session::make(std::unique_ptr<Sink> sink, bool is_guest) {
  // In a forked child the thread is gone and a lock may be held for good, so nothing is destroyed.
  return {new Session(std::move(sink), is_guest), [](Session* session) {
            if (session->usable()) delete session;
          }};
}

std::shared_ptr<Session> Session::connect(const ConnectOptions& options) {
  check_timeout(options.timeout);
  return make(std::make_unique<DaemonSink>(options), options.producer.empty());
}

std::shared_ptr<Session> Session::local(const LocalOptions& options,
                                        const std::vector<std::string>& command) {
  check_timeout(options.timeout);
  return make(DaemonSink::start(options, command));
}

Sink& Session::sink() {
  if (usable()) return *sink_;
  throw Error(ErrorCode::disconnected, "",
              "this client belongs to the process that forked this one; connect again here");
}

void Session::check_can_edit() {
  sink().faults().raise_if_ended();
  if (!sink_->may_edit())
    throw Error(ErrorCode::forbidden, "", "a view token cannot edit the scene");
}

Session::Editor Session::edit() {
  check_can_edit();
  return Editor(*this);
}

Session::Editor Session::inspect() {
  sink();
  return Editor(*this);
}

void Session::Editor::apply(const Edit& edit) {
  const Limits limits = session_.sink_->limits();
  limits.check(Limit::message_size, array_bytes_of(edit));
  session_.mirror_.set_limits(limits);
  session_.mirror_.edit(edit);
  session_.edit_bytes_ += bytes_of(edit);
  if (std::holds_alternative<RemoveNode>(edit)) session_.visuals_.note_removal();
  // However few heights change, the step holds all the vertices.
  if (const auto* update = std::get_if<UpdateNode>(&edit); update && !update->heights.empty()) {
    session_.edit_bytes_ += 4 * find_node(update->name)->vertices.size();
  }
}

void Session::wait_for_room(std::string_view what) {
  if (!sink_->full()) return;
  const auto start = Clock::now();
  try {
    sink_->wait_for_room(what);
  } catch (const Error&) {
    count_wait(seconds_since(start));
    throw;
  }
  count_wait(seconds_since(start));
}

void Session::count_wait(double seconds) {
  const double before = seconds_waited_.fetch_add(seconds);
  if (sink_->is_recorded() && before < kSlowedSeconds && before + seconds >= kSlowedSeconds) {
    warn("the recording cannot keep up, so commit waits for it; no step is skipped");
  }
}

std::uint64_t Session::commit(const CommitOptions& options) {
  check_can_edit();
  if (sink_->is_lossless()) wait_for_room("commit");
  sink_->faults().raise_pending();
  const std::lock_guard lock(mutex_);
  if (commit_locked(options)) sink_->wake();
  // Only now, so that views go on.
  sink_->faults().raise_standing();
  return steps_committed_;
}

bool Session::commit_locked(const CommitOptions& options) {
  const std::optional<double> time = options.time ? options.time : next_time_;
  const SceneVersion& last = *mirror_.version();
  visuals_.end_step(mirror_, options.cut || (time && last.step != 0 && *time < last.time));
  Delta delta = mirror_.commit(time, options.cut);
  next_time_.reset();
  steps_committed_ = delta.number();
  sink_->steering().commit(delta.number(), delta.after()->time);
  return sink_->add(std::move(delta), std::exchange(edit_bytes_, 0));
}

void Session::flush() {
  Faults& faults = sink().faults();
  faults.raise_pending();
  sink_->flush();
  // A guest's step may have been refused between that check and the request.
  faults.raise_pending();
  faults.raise_standing();
}

Statistics Session::statistics() {
  Statistics statistics = sink().statistics();
  statistics.seconds_waited = seconds_waited_;
  const std::lock_guard lock(mutex_);
  statistics.steps_committed = steps_committed_;
  return statistics;
}

std::shared_ptr<Reply> Session::submit(Capture capture) {
  DaemonSink& to = daemon();
  to.faults().raise_if_ended();
  check_limits(capture.picture, to.limits());
  wait_for_room("capture");
  to.faults().raise_pending();
  const std::lock_guard lock(mutex_);
  if (mirror_.has_edits()) commit_locked({});
  return to.submit(std::move(capture));
}

void Session::warn_of_uncommitted() {
  // An exception on its way out has already told the caller why the step is unfinished.
  if (!sink_->outlives_client() || std::uncaught_exceptions() != 0) return;
  if (inspect().mirror().has_edits()) warn("the edits since the last commit were not sent");
  if (sink_->steering().has_uncommitted()) {
    warn("the values logged since the last commit were not sent");
  }
}

void Session::close() {
  if (!usable() || closing_.exchange(true)) return;
  std::optional<Error> unsent;
  try {
    unsent = sink_->drain();
  } catch (...) {  // the wait was interrupted, or the disk takes nothing
    warn(fmt::format("{} steps were not sent, or not confirmed", statistics().steps_pending));
    sink_->stop();
    throw;
  }
  sink_->stop();

  warn_of_uncommitted();
  const bool lossless = sink_->is_lossless();
  if (unsent && !lossless) warn(unsent->what());
  Faults& faults = sink_->faults();
  std::optional<Error> thrown = lossless && unsent ? unsent : faults.unraised_standing();
  while (const auto refusal = faults.take_pending()) {
    if (thrown) {
      warn(refusal->what());
    } else {
      thrown = refusal;
    }
  }
  if (thrown) throw Error(*thrown);
}

}  // namespace oriel::inline client
