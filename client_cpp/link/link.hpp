#pragma once

#include <atomic>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "client_cpp/client.hpp"
#include "client_cpp/link/connection.hpp"
#include "client_cpp/link/publisher.hpp"
#include "client_cpp/link/steering_state.hpp"
#include "client_cpp/link/waiting.hpp"
#include "client_cpp/video_decoder.hpp"
#include "protocol/limit_table.hpp"

namespace oriel::inline client {

/// When a wait gives up, in seconds.
struct Patience {
  /// With no bytes moving; then it throws.
  double connected = kForever;
  double disconnected = kForever;
  /// In all; then it returns false.
  double total = kForever;
  /// The answer may come so soon that sleeping, and waking with cold caches, would be a good part
  /// of the wait.
  bool spins = false;
};

/// Held from the taking of a view's frames until they are decoded, which keeps them in order.
struct ViewDecoder {
  std::mutex mutex;
  VideoDecoder video;
};

/// An open view, which a new connection opens again.
struct ViewState {
  SetView properties;
  /// The daemon does not have these properties yet.
  bool changed = false;
  /// The textures in the settings that the daemon has.
  std::vector<Resource> uploaded;
  /// The newest frame, after those that later ones cannot be decoded without; and when it came.
  std::vector<Frames> unread;
  Clock::time_point arrived;
  std::shared_ptr<ViewDecoder> decoder = std::make_shared<ViewDecoder>();
  std::optional<Error> error;
  /// The error has been raised, so the next call asks the daemon again.
  bool refused = false;
};

/// A connection that is made again when it is lost. Any thread may use it.
///
/// A background thread moves the bytes, except while a caller waits: that caller takes the socket
/// over, so a capture's round trip has no thread hop in this process.
class Link {
 public:
  /// Throws if it cannot connect.
  Link(Address address, const ConnectOptions& options);
  ~Link();
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  SendQueue& queue() { return queue_; }
  SteeringState& steering() { return steering_; }
  Faults& faults() { return faults_; }
  const Address& address() const { return address_; }
  Welcome welcome() const;
  /// Of the daemon that it reached last. It never waits for the socket.
  Limits limits() const;
  Statistics statistics() const;

  /// Has the background thread send what is queued, which costs the caller least.
  void wake() const;
  /// Sends it from this thread, which gets it there soonest.
  void send_now();

  /// Sends and receives until `done`, which is called under the lock. `what` is named in errors.
  bool wait(const std::function<bool()>& done, const Patience& patience, std::string_view what);

  /// Adds a view that the caller then opens with a request.
  std::uint32_t add_view(SetView& properties);
  /// Changes a copy of the view's picture, which replaces it unless `change` throws. Gives the
  /// change's number.
  std::uint64_t change_view(std::uint32_t view, const std::function<void(Picture&)>& change);
  void remove_view(std::uint32_t view);
  std::optional<Frame> next_frame(std::uint32_t view, const Patience& patience);

  /// Losing the connection ends the link with this error.
  void end_when_lost(const Error& error);
  /// Disconnects for good. Waits that are under way, and later ones, throw.
  void stop();

 private:
  void run();
  void reconnect();
  bool drive(const std::function<bool()>& done, double seconds, Clock::time_point spin_end);

  /// None if another thread was first.
  std::optional<Frame> take_frame(std::uint32_t view, ViewDecoder& decoder);

  // These need the lock.
  static void receive(ViewState& view, Frames frames);
  void adopt(std::shared_ptr<Connection> connection);
  void exchange(bool read);
  void transmit();
  void send(const Message& message);
  void dispatch(Message message);
  void lose(const std::string& reason);
  void watch();

  const Address address_;
  const double timeout_;
  const WaitHook hook_;
  SendQueue queue_;
  SteeringState steering_;
  Faults faults_;
  PrivateDescriptor epoll_;
  PrivateDescriptor wake_;

  /// Writing takes both mutexes, and reading either.
  mutable std::mutex limits_mutex_;
  Limits limits_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Login login_;
  Welcome welcome_;
  /// Shared, so that the socket stays open under a caller that polls it without the lock.
  std::shared_ptr<Connection> connection_;
  std::string why_lost_;
  std::optional<Error> end_when_lost_;
  Publisher publisher_{queue_, faults_};
  std::map<std::uint32_t, ViewState> views_;
  std::uint32_t last_view_ = 0;
  /// Of the connections before this one.
  Statistics past_;
  /// A caller is reading the socket.
  bool driven_ = false;
  bool more_to_write_ = false;
  std::uint32_t watched_events_ = 0;

  std::once_flag joined_;
  std::thread thread_;
};

}  // namespace oriel::inline client
