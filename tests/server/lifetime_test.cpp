#include <netinet/in.h>
#include <sys/socket.h>

#include <csignal>
#include <fstream>

#include "protocol/discovery.hpp"
#include "tests/server/running_scene.hpp"

namespace oriel::test {
namespace {

namespace fs = std::filesystem;

void check_does_not_start(const ServeOptions& options, const std::string& cause) {
  const TemporaryDirectory directory;
  DaemonProcess daemon(directory, options);
  CHECK(daemon.stop(SIGTERM) == 1);
  CHECK_MESSAGE(daemon.log().find(cause) != std::string::npos, daemon.log());
  CHECK_FALSE(fs::exists(daemon.address_file()));
  CHECK(running_daemons().empty());
}

}  // namespace

TEST_CASE_FIXTURE(RunningScene, "SIGTERM stops a daemon that is at work, and it leaves no files") {
  CHECK(find_daemon() == daemon.address());
  CHECK(static_cast<int>(fs::status(daemon.address_file()).permissions()) == 0600);
  RawClient frozen(daemon.view_address(), {});
  frozen.ask<Done>(SetView{1, depth_from_above({2048, 1024})});
  wait_for([](const Status& now) { return now.frames_sent == 1; });
  const RawClient silent(daemon.address());
  Picture packed = depth_from_above({512, 512});
  packed.encoding = Encoding::zstd;
  for (int capture = 0; capture < 50; ++capture) producer.send(Capture{packed});
  producer.expect<Frames>();

  CHECK_MESSAGE(daemon.stop(SIGTERM) == 0, daemon.log());
  CHECK_FALSE(fs::exists(daemon.address_file()));
  CHECK(running_daemons().empty());
  CHECK(daemon.log().find(daemon.address().token) == std::string::npos);
  CHECK(daemon.log().find(daemon.view_address().token) == std::string::npos);
}

TEST_CASE_FIXTURE(RunningScene, "after a kill, a new daemon has the same port and tokens") {
  CHECK(daemon.stop(SIGKILL) == 128 + SIGKILL);
  CHECK(running_daemons().empty());
  const DaemonProcess next(directory, {.listen = host_and_port(daemon.address())});
  CHECK(find_daemon() == daemon.address());
  CHECK(next.view_address() == daemon.view_address());
  CHECK(next.view_address().token != next.address().token);
  CHECK(static_cast<int>(fs::status(state_directory() / "token").permissions()) == 0600);
}

TEST_CASE("a token file is read however it was saved") {
  const TemporaryDirectory directory;
  const fs::path file = directory.path() / "token.txt";
  std::ofstream(file) << "\xEF\xBB\xBF" << "s3cret/+=0123456\r\n";
  const DaemonProcess daemon(directory, {.listen = "localhost:0", .token_file = file});
  CHECK(daemon.address().token == "s3cret/+=0123456");
  CHECK(RawClient(daemon.address(), {}).welcome().role == Role::edit);

  for (const char* guessable : {"\n", "s3cret/+=012345\n"}) {
    std::ofstream(file) << guessable;
    check_does_not_start({.listen = "127.0.0.1:0", .token_file = file}, "one word of 16 to");
  }
}

TEST_CASE("a busy port is passed over by default, and an error if it was asked for") {
  const FileDescriptor holder(::socket(AF_INET, SOCK_STREAM, 0));
  const sockaddr_in usual{
      .sin_family = AF_INET, .sin_port = htons(kDefaultPort), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int on = 1;
  ::setsockopt(holder.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
  // If this fails, another program keeps the port busy just as well.
  if (::bind(holder.get(), reinterpret_cast<const sockaddr*>(&usual), sizeof usual) == 0) {
    ::listen(holder.get(), 1);
  }
  const TemporaryDirectory directory;
  const DaemonProcess daemon(directory, {});
  CHECK(daemon.address().port != kDefaultPort);
  check_does_not_start({.listen = host_and_port(daemon.address())}, "cannot listen on");
}

TEST_CASE("a daemon that cannot start says why") {
  check_does_not_start({.listen = "127.0.0.1:70000"}, "HOST:PORT");
  check_does_not_start({.listen = "127.0.0.1:0", .device = "99"}, "oriel doctor");
}

TEST_CASE("a private daemon writes no files, and ends with its stdin") {
  const TemporaryDirectory directory;
  DaemonProcess daemon(directory, {.listen = "127.0.0.1:0", .is_private = true});
  RawClient client(daemon.address(), {.producer = "main"});
  client.ask<StepAck>(add_box());
  check_box_at(client, 0);
  CHECK_FALSE(fs::exists(state_directory()));
  CHECK(daemon.log().find("listening") == std::string::npos);
  const bool warned = daemon.log().find("RENDERING ON THE CPU") != std::string::npos;
  CHECK(warned == client.ask<Status>(QueryStatus{}).software);
  daemon.close_stdin();
  CHECK(daemon.wait() == 0);
}

TEST_CASE("a private daemon gives its device's error to whoever asks for a picture") {
  const TemporaryDirectory directory;
  const DaemonProcess daemon(directory,
                             {.listen = "127.0.0.1:0", .device = "99", .is_private = true});
  RawClient client(daemon.address(), {});
  CHECK(client.ask<Failure>(Capture{depth_from_above()}).code == ErrorCode::device);
  CHECK(client.ask<Failure>(QueryStatus{}).code == ErrorCode::device);
}

}  // namespace oriel::test
