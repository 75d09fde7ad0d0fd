#include "protocol/discovery.hpp"

#include <doctest/doctest.h>
#include <sys/wait.h>

#include "protocol/error.hpp"
#include "tests/server/temporary_directory.hpp"

namespace oriel {

TEST_CASE("an address is parsed, with defaults for what it leaves out") {
  CHECK(parse_address("oriel://node7:9000/arm?token=abc") == Address{"node7", 9000, "arm", "abc"});
  CHECK(parse_address(" localhost\r\n") == Address{"localhost", 7411, "default", ""});
  CHECK(parse_address("oriel://[::1]:80/?token=a%26b") == Address{"::1", 80, "default", "a&b"});
}

TEST_CASE("an address survives printing, whatever its scene and token hold") {
  const Address address{"::1", 1, "run 3/é?%", "a=b&c"};
  CHECK(to_string(address) == "oriel://[::1]:1/run%203%2F%C3%A9%3F%25?token=a%3Db%26c");
  CHECK(parse_address(to_string(address)) == address);
  const Address pinned{.fingerprint = std::string(64, 'a')};
  CHECK(parse_address(to_string(pinned)) == pinned);
}

TEST_CASE("a bad address is refused without repeating its token") {
  for (const std::string start : {"http://a/", "oriel://:1/", "a:65536", "a:-1", "a:1x", "[::1",
                                  "a b", "a/%4", "a/%zz", "a?tokn=x&"}) {
    CAPTURE(start);
    std::string message;
    try {
      parse_address(start + "?token=secret");
    } catch (const Error& error) {
      message = error.what();
    }
    CHECK(message.starts_with("address: "));
    CHECK(message.find("secret") == std::string::npos);
  }
}

TEST_CASE("one daemon is found; none, or two, is an error") {
  const test::TemporaryDirectory home;
  CHECK_THROWS_WITH_AS(find_daemon(), doctest::Contains("oriel serve"), Error);
  const Address first{.port = 1001, .token = "first"};
  const DaemonListing listing(first);
  {
    const DaemonListing second({.port = 1002, .token = "second"});
    CHECK_THROWS_WITH_AS(find_daemon(), doctest::Contains("127.0.0.1:1001, 127.0.0.1:1002"), Error);
    CHECK(resolve_address("localhost:1002/arm") == Address{"localhost", 1002, "arm", "second"});
    CHECK(resolve_address("elsewhere:1002").token.empty());
  }
  CHECK(resolve_address("") == first);
  ::setenv("ORIEL_ADDRESS", "oriel://node:5/s?token=t", 1);
  CHECK(resolve_address("") == Address{"node", 5, "s", "t"});
}

TEST_CASE("the listing of a daemon that died is ignored") {
  const test::TemporaryDirectory home;
  const pid_t child = ::fork();
  if (child == 0) {
    const DaemonListing listing({.port = 1001});
    ::_exit(0);
  }
  ::waitpid(child, nullptr, 0);
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(home.path())) {
    if (!entry.is_regular_file()) continue;
    ++files;
    CHECK(static_cast<int>(entry.status().permissions()) == 0600);
  }
  CHECK(files == 1);
  CHECK(running_daemons().empty());
}

TEST_CASE("a Slurm job finds its own daemon, and never another job's") {
  const test::TemporaryDirectory home;
  ::setenv("SLURM_JOB_ID", "41", 1);
  const DaemonListing of_job({.port = 1041});
  ::setenv("SLURM_JOB_ID", "42", 1);
  CHECK(running_daemons().empty());
  ::unsetenv("SLURM_JOB_ID");
  CHECK(find_daemon().port == 1041);
  const DaemonListing of_no_job({.port = 1000});
  CHECK(find_daemon().port == 1000);
  ::setenv("SLURM_JOB_ID", "41", 1);
  CHECK(find_daemon().port == 1041);
}

}  // namespace oriel
