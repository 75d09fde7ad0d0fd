#include "server/server.hpp"

#include <malloc.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <optional>

#include "protocol/discovery.hpp"
#include "protocol/machine.hpp"
#include "protocol/recording/page_file.hpp"
#include "protocol/text.hpp"
#include "server/access.hpp"
#include "server/limits.hpp"
#include "server/listener.hpp"
#include "server/recording/scene_recording.hpp"
#include "server/replicas/replica.hpp"
#include "server/web/invitation.hpp"

namespace oriel {
namespace server {
namespace {

namespace asio = boost::asio;
using ErrorValue = boost::system::error_code;

Tokens tokens_for(const ServeOptions& options) {
  if (!options.follow.empty()) {
    const std::string token = parse_address(options.follow).token;
    if (!options.record.empty()) {
      throw Error(ErrorCode::invalid_argument, "follow",
                  "a replica may skip steps, so record at its source");
    }
    if (token.empty()) return load_tokens(options.token_file);
    if (options.token_file.empty()) return tokens_of(token);
    throw Error(ErrorCode::invalid_argument, "follow",
                "give the source's token in its address or in the token file, not in both");
  }
  if (!options.is_private) return load_tokens(options.token_file);
  if (!options.token_file.empty()) {
    throw Error(ErrorCode::invalid_argument, "token file", "a private daemon makes its own tokens");
  }
  return tokens_of(random_token());
}

Limits limits_for(const ServeOptions& options) {
  for (const std::string& assignment : options.limits) {
    if (options.follow.empty() || !is_set_by_source(limit_in(assignment))) continue;
    throw Error(
        ErrorCode::invalid_argument, "limit",
        "a replica has this limit from its source, so set it there: " + in_quotes(assignment));
  }
  return Limits::configured(options.limits);
}

/// The daemon's threads, and the order in which they end: whoever holds pixels goes before the
/// renderer does.
class Threads {
 public:
  /// The device starts first, since it takes longest.
  Threads(const ServeOptions& options, const Limits& limits)
      : render_(options.device, limits[Limit::shader_variants], on_workers()),
        workers_(std::clamp(usable_cores(), 2U, 64U)),
        daemon_(tokens_for(options), limits, render_, on_network(), on_workers(), on_timer()) {}

  ~Threads() {
    is_ending_ = true;
    daemon_.scenes.finish_recordings();
    // Nothing can interrupt a draw, and nothing is left that needs saving.
    if (!render_.halt(kClosingDeadline) && has_run_) std::_Exit(EXIT_SUCCESS);
    workers_.stop();
    workers_.join();
  }
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;

  Daemon& daemon() { return daemon_; }
  asio::io_context& io() { return io_; }

  /// Makes the caller the network thread, until `io().stop()`.
  void run() {
    has_run_ = true;
    while (!io_.stopped()) {
      try {
        if (Clock::now() >= daemon_.awake_until) {
          io_.run_one();
        } else if (io_.poll() == 0) {
          std::this_thread::yield();
        }
      } catch (const std::exception& error) {
        // One client's trouble, such as an answer too large to allocate, must not end every scene.
        spdlog::error("{}", error.what());
      }
    }
  }

 private:
  Executor on_workers() {
    return [this](std::function<void()> work) { asio::post(workers_, std::move(work)); };
  }
  Executor on_network() {
    return [this](std::function<void()> work) { asio::post(io_, std::move(work)); };
  }

  Later on_timer() {
    return [this](Clock::duration delay, std::function<void()> work) {
      // Connections leave their scenes while `io_` is being destroyed.
      if (is_ending_) return;
      const auto timer = std::make_shared<asio::steady_timer>(io_, delay);
      timer->async_wait(
          [timer, work = std::move(work)](ErrorValue /*never_cancelled*/) { work(); });
    };
  }

  bool is_ending_ = false;
  RenderThread render_;
  asio::thread_pool workers_;
  Daemon daemon_;
  asio::io_context io_{1};
  bool has_run_ = false;
};

/// Stops `io` when stdin ends, which it does however the process at its other end dies.
class ParentWatch {
 public:
  explicit ParentWatch(asio::io_context& io) : io_(io), input_(io, ::dup(STDIN_FILENO)) { read(); }

 private:
  void read() {
    input_.async_read_some(asio::buffer(ignored_), [this](ErrorValue ended, std::size_t /*bytes*/) {
      ended ? io_.stop() : read();
    });
  }

  asio::io_context& io_;
  asio::posix::stream_descriptor input_;
  std::array<char, 256> ignored_{};
};

void prepare_process(bool quiet) {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>(
      "oriel", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()));
  spdlog::set_pattern(quiet ? "oriel: %^%l%$: %v" : "%Y-%m-%d %T %^%l%$: %v");
  spdlog::set_level(quiet ? spdlog::level::warn : spdlog::level::info);
  std::signal(SIGPIPE, SIG_IGN);  // a log that nobody reads must not end the daemon

  // Every connection and every segment takes a descriptor, and the usual soft limit is 1024.
  rlimit files{};
  ::getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &files);

  // By default each worker has a heap of its own, which in time keeps room for the largest encoder
  // that it has ever run. Two are as fast.
  ::mallopt(M_ARENA_MAX, 2);
}

void list_daemon(std::optional<DaemonListing>& listing, Address address, const Tokens& tokens) {
  address.token = tokens.edit;
  try {
    listing.emplace(address);
  } catch (const Error& error) {
    spdlog::warn("clients will need this daemon's address, since it cannot be listed: {}",
                 error.what());
  }
}

}  // namespace
}  // namespace server

void serve(const ServeOptions& options) {
  using namespace server;  // NOLINT(google-build-using-namespace)
  prepare_process(options.is_private);
  const Limits limits = limits_for(options);
  // A wrong file is refused before the renderer starts, and says what it has to say.
  if (!options.replay.empty()) (void)recording::PageFile(options.replay, limits);
  Threads threads(options, limits);
  Daemon& daemon = threads.daemon();
  if (!options.record.empty()) daemon.record_folder = prepare_recording_folder(options.record);
  if (!options.replay.empty()) daemon.scenes.replay(Address().scene, options.replay);
  asio::signal_set signals(threads.io(), SIGTERM, SIGINT);
  signals.async_wait([&threads](ErrorValue /*error*/, int /*signal*/) { threads.io().stop(); });

  const Listening listener = start_listening(threads.io(), options, daemon);
  const AddressFile address_file(options.address_file);
  const std::string json = addresses_json(listener.address, daemon.tokens);
  std::optional<ParentWatch> parent;
  std::optional<DaemonListing> listing;
  if (options.is_private) {
    parent.emplace(threads.io());
    std::fputs(json.c_str(), stdout);
    std::fflush(stdout);
  } else {
    const DeviceInfo& device = daemon.render.device();
    if (options.follow.empty()) list_daemon(listing, listener.local_address, daemon.tokens);
    spdlog::info("listening on {}, rendering on {} (OpenGL {})", host_and_port(listener.address),
                 device.name, device.driver);
    web::log_invitation(listener.address, daemon.tokens, daemon.gate);
  }
  const auto announce = [&] {
    address_file.write(json);
    Address address = listener.local_address;
    address.token = daemon.tokens.edit;
    if (options.on_ready) options.on_ready(to_string(address));
  };

  std::optional<Error> fatal;
  const auto give_up = [&](const Error& error) {
    fatal = error;
    threads.io().stop();
  };
  std::optional<Replica> replica;
  if (options.follow.empty()) {
    announce();
  } else {
    Address source = parse_address(options.follow);
    source.token = daemon.tokens.edit;
    replica.emplace(threads.io(), source, daemon, Replica::Events{announce, give_up});
  }

  threads.run();
  if (fatal) throw Error(*fatal);
  spdlog::info("stopping");
}

}  // namespace oriel
