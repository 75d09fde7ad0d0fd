#include "client_cpp/session.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "client_cpp/recording.hpp"
#include "client_cpp/recording/file_sink.hpp"
#include "protocol/checks.hpp"
#include "protocol/discovery.hpp"
#include "protocol/text.hpp"

namespace oriel::inline client {
namespace {

// What a queued step, edit or request holds beside its arrays, roughly.
constexpr std::size_t kOverheadBytes = 1024;
// How long `close` waits while nothing moves: for a daemon that is silent, and one that is gone.
constexpr double kCloseSilentSeconds = 5;
constexpr double kCloseGoneSeconds = 1;
// A producer is told once its recording has held it up for so long in all.
constexpr double kSlowedSeconds = 0.5;

std::size_t bytes_of(const Instances& instances, const Array<float>& vertices) {
  const std::size_t words = instances.xyz.size() + 2 * instances.xyz64.size() +
                            instances.xyzw.size() + instances.scales.size() +
                            instances.colors.size() + instances.worlds.size() +
                            instances.scalars.size() + vertices.size();
  return 4 * words;
}

std::size_t bytes_of(const Patch& patch) {
  std::size_t bytes = 0;
  for (const auto& [path, value] : patch) {
    const auto* texture = value.get<TexturePtr>();
    if (texture != nullptr && *texture) bytes += size_bytes(*texture);
  }
  return bytes;
}

std::size_t bytes_of(const Edit& edit) {
  std::size_t bytes = kOverheadBytes;
  if (const auto* update = std::get_if<UpdateNode>(&edit)) {
    bytes += bytes_of(update->instances, update->vertices);
    bytes += 4 * update->vertex_scalars.size() + update->texts.size() + bytes_of(update->style);
  } else if (const auto* add = std::get_if<AddNode>(&edit)) {
    bytes += bytes_of(add->instances, add->vertices) + 4 * add->vertex_scalars.size();
    bytes += add->texts.size() + bytes_of(add->style);
    if (add->geometry.mesh) bytes += size_bytes(add->geometry.mesh);
  } else if (const auto* material = std::get_if<SetMaterial>(&edit)) {
    bytes += bytes_of(material->patch);
  } else if (const auto* settings = std::get_if<SetSettings>(&edit)) {
    bytes += bytes_of(settings->patch);
  }
  return bytes;
}

std::uint64_t pixel_bytes_of(const Picture& picture) {
  std::uint64_t pixels = 0;
  for (const Camera& camera : picture.cameras)
    pixels += std::uint64_t{camera.width} * camera.height;
  if (pixels == 0) pixels = std::uint64_t{picture.framing.size[0]} * picture.framing.size[1];
  std::uint64_t bytes = 0;
  for (std::size_t index = 0; index < kChannelCount; ++index) {
    const auto channel = static_cast<Channel>(index);
    if (picture.channels.has(channel)) bytes += pixels * bytes_per_pixel(channel, true);
  }
  return bytes;
}

}  // namespace

void check_timeout(double seconds) {
  if (seconds > 0) return;
  throw Error(ErrorCode::out_of_range, "timeout", fmt::format("must be above 0, not {}", seconds));
}

void warn(std::string_view message) {
  std::fputs(fmt::format("oriel: {}\n", message).c_str(), stderr);
}

Session::Session(std::shared_ptr<Link> link, const ConnectOptions& options)
    : producer_(options.producer),
      timeout_(options.timeout),
      link_(std::move(link)),
      may_edit_(link_->welcome().role == Role::edit) {}

Session::~Session() = default;

std::shared_ptr<Session> Session::make(std::shared_ptr<Link> link, const ConnectOptions& options) {
  // In a forked child the thread is gone and a lock may be held for good, so nothing is destroyed.
  return {new Session(std::move(link), options), [](Session* session) {
            if (session->usable()) delete session;
          }};
}

std::shared_ptr<Session> Session::connect(const ConnectOptions& options) {
  check_timeout(options.timeout);
  check_temporary(options.temporary);
  if (!options.producer.empty()) check_name(options.producer, "producer");
  Address address = resolve_address(options.address);
  if (!options.scene.empty()) address.scene = options.scene;
  check_name(address.scene, "scene");
  return make(std::make_shared<Link>(address, options), options);
}

std::shared_ptr<Session> Session::record(const std::filesystem::path& path,
                                         const RecordOptions& options) {
  check_timeout(options.timeout);
  const ConnectOptions own{
      .lossless = true, .timeout = options.timeout, .wait_hook = options.wait_hook};
  std::shared_ptr<Session> session = make(std::make_shared<Link>(own), own);
  session->file_ = std::make_unique<FileSink>(path, options, session->link_->faults());
  return session;
}

std::shared_ptr<Session> Session::local(const LocalOptions& options,
                                        const std::vector<std::string>& command) {
  check_timeout(options.timeout);
  auto daemon = std::make_unique<PrivateDaemon>(options, command);
  std::shared_ptr<Session> session;
  try {
    session = connect({.address = daemon->read_address(options),
                       .lossless = options.lossless,
                       .timeout = options.timeout,
                       .wait_hook = options.wait_hook});
  } catch (const Error& error) {
    const std::string words = daemon->last_words();
    if (words.empty()) throw;
    throw Error(error.code(), "", "the private daemon did not start: " + words);
  }
  daemon->forward_log();
  session->daemon_ = std::move(daemon);
  session->link_->end_when_lost({ErrorCode::disconnected, "", "the private daemon has stopped"});
  return session;
}

Link& Session::link() {
  if (usable()) return *link_;
  throw Error(ErrorCode::disconnected, "",
              "this client belongs to the process that forked this one; connect again here");
}

void Session::require_daemon() const {
  if (!file_) return;
  throw Error(ErrorCode::invalid_argument, "",
              "this scene goes straight to a file, and has no daemon; flush it, and open the file");
}

const Address& Session::address() const {
  require_daemon();
  return link_->address();
}

void Session::check_can_edit() {
  link().faults().raise_if_ended();
  if (!may_edit_ && !file_)
    throw Error(ErrorCode::forbidden, "", "a view token cannot edit the scene");
}

Session::Editor Session::edit() {
  check_can_edit();
  return Editor(*this);
}

Session::Editor Session::inspect() {
  link();
  return Editor(*this);
}

void Session::Editor::apply(const Edit& edit) {
  session_.mirror_.edit(edit);
  session_.edit_bytes_ += bytes_of(edit);
  if (std::holds_alternative<RemoveNode>(edit)) session_.visuals_.note_removal();
  // However few heights change, the step holds all the vertices.
  if (const auto* update = std::get_if<UpdateNode>(&edit); update && !update->heights.empty()) {
    session_.edit_bytes_ += 4 * find_node(update->name)->vertices.size();
  }
}

void Session::wait_for_room(std::string_view what) {
  SendQueue& queue = link_->queue();
  if (file_ ? !file_->full() : !queue.full()) return;
  const auto start = Clock::now();
  try {
    if (file_) {
      file_->wait_for_room();
    } else {
      link_->wait([&] { return !queue.full(); }, {timeout_, timeout_}, what);
    }
  } catch (const Error&) {
    count_wait(seconds_since(start));
    throw;
  }
  count_wait(seconds_since(start));
}

void Session::count_wait(double seconds) {
  const double before = seconds_waited_.fetch_add(seconds);
  if (is_recorded() && before < kSlowedSeconds && before + seconds >= kSlowedSeconds) {
    warn("the recording cannot keep up, so commit waits for it; no step is skipped");
  }
}

std::uint64_t Session::commit(const CommitOptions& options) {
  check_can_edit();
  if (link_->queue().lossless()) wait_for_room("commit");
  link_->faults().raise_pending();
  const std::lock_guard lock(mutex_);
  if (commit_locked(options)) link_->wake();
  // Only now, so that views go on.
  link_->faults().raise_standing();
  return committed_.step;
}

void Session::flush() {
  Faults& faults = link().faults();
  faults.raise_pending();
  if (file_) {
    file_->flush();
  } else {
    try {
      ask<Done>(Flush{}, "flush");
    } catch (const Error& error) {
      if (error.code() == ErrorCode::io) faults.raise_standing();
      throw;
    }
  }
  // A guest's step may have been refused between that check and the request.
  faults.raise_pending();
  faults.raise_standing();
}

bool Session::commit_locked(const CommitOptions& options) {
  const std::optional<double> time = options.time ? options.time : next_time_;
  const SceneVersion& last = *mirror_.version();
  visuals_.end_step(mirror_, options.cut || (time && last.step != 0 && *time < last.time));
  const bool restorable = !is_guest() && (committed_.version || mirror_.has_edits());
  Delta delta = mirror_.commit(time, options.cut);
  next_time_.reset();
  link_->steering().commit(delta.number(), delta.after()->time);
  if (file_) {
    committed_.step = delta.number();
    file_->add(delta.after(), link_->steering().take_messages());
    return false;
  }
  if (restorable && !committed_.version) take_over_producer();
  const Checkpoint after{delta.number(), restorable ? delta.after() : nullptr};
  return link_->queue().push({.needs = std::exchange(committed_, after),
                              .leaves = after,
                              .delta = std::move(delta),
                              .bytes = kOverheadBytes + std::exchange(edit_bytes_, 0)});
}

// The daemon lets a client supersede one of the same process, as when a notebook's cell runs again.
// The old one must not come back after a restart and restore its scene over the new one's.
void Session::take_over_producer() {
  static auto* const holders = new std::map<std::string, std::weak_ptr<Link>>;
  const Address& address = link_->address();
  const std::string key =
      fmt::format("{} {} {}\n{}", process_, host_and_port(address), address.scene, producer_);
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

std::uint64_t Session::steps_committed() {
  const Editor lock = inspect();
  return committed_.step;
}

Statistics Session::statistics() {
  Statistics statistics = link().statistics();
  const std::uint64_t saved = file_ ? file_->steps_saved() : 0;
  statistics.steps_committed = steps_committed();
  if (file_) statistics.steps_pending = statistics.steps_committed - saved;
  statistics.seconds_waited = seconds_waited_;
  return statistics;
}

std::shared_ptr<Reply> Session::submit(Body request) {
  require_daemon();
  link().faults().raise_if_ended();
  const auto* capture = std::get_if<Capture>(&request);
  std::size_t bytes = kOverheadBytes;
  std::uint64_t pixel_bytes = 0;
  if (capture != nullptr) {
    pixel_bytes = pixel_bytes_of(capture->picture);
    bytes += capture->picture.cameras.size() * sizeof(Camera) + bytes_of(capture->picture.settings);
    wait_for_room("capture");
    link_->faults().raise_pending();
  }
  auto reply = std::make_shared<Reply>();
  const std::lock_guard lock(mutex_);
  if (capture != nullptr && mirror_.has_edits()) commit_locked({});
  link_->queue().push({.needs = committed_,
                       .leaves = committed_,
                       .request = std::make_shared<const Body>(std::move(request)),
                       .reply = reply,
                       .bytes = bytes,
                       .pixel_bytes = pixel_bytes});
  return reply;
}

// What is left unsent, if anything.
std::optional<Error> Session::drain() {
  const SendQueue& queue = link_->queue();
  if (file_) file_->finish();
  if (queue.pending_steps() == 0) return {};
  try {
    // Its answer confirms the steps, even behind a capture that was abandoned.
    const std::shared_ptr<Reply> flush = submit(Flush{});
    const Patience patience{queue.lossless() ? timeout_ : std::min(timeout_, kCloseSilentSeconds),
                            std::min(timeout_, kCloseGoneSeconds)};
    link_->wait([&] { return queue.pending_steps() == 0; }, patience, "close");
    return {};
  } catch (const Error& error) {
    const std::uint64_t count = queue.pending_steps();
    const std::uint64_t last = steps_committed();
    const std::string steps =
        count == 1 ? fmt::format("1 step (number {}) was", last)
                   : fmt::format("{} steps ({} to {}) were", count, last - count + 1, last);
    return Error(error.code(), "",
                 fmt::format("{} not sent, or not confirmed; {}", steps, error.what()));
  }
}

void Session::close() {
  if (!usable() || closing_.exchange(true)) return;
  std::unique_ptr<PrivateDaemon> daemon = std::move(daemon_);
  std::optional<Error> unsent;
  try {
    unsent = drain();
  } catch (...) {  // the wait was interrupted
    link_->stop();
    warn(fmt::format("{} steps were not sent, or not confirmed", statistics().steps_pending));
    throw;
  }
  link_->stop();

  // An exception on its way out has already told the caller why the step is unfinished.
  if (const Editor lock(*this); mirror_.has_edits() && !daemon && std::uncaught_exceptions() == 0) {
    warn("the edits since the last commit were not sent");
  }
  if (link_->steering().has_uncommitted() && !daemon && std::uncaught_exceptions() == 0) {
    warn("the values logged since the last commit were not sent");
  }
  const bool lossless = link_->queue().lossless();
  if (unsent && !lossless) warn(unsent->what());
  std::optional<Error> thrown = lossless && unsent ? unsent : link_->faults().unraised_standing();
  while (const auto refusal = link_->faults().take_pending()) {
    if (thrown) {
      warn(refusal->what());
    } else {
      thrown = refusal;
    }
  }
  if (daemon) link_->run_unlocked([&] { daemon.reset(); });
  if (thrown) throw Error(*thrown);
}

}  // namespace oriel::inline client
