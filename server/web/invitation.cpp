#include "server/web/invitation.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

namespace oriel::server::web {
namespace {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// The line will be pasted into a shell, so a name that would mean more there is left for the user
/// to fill in.
std::string word_or(const std::string& name, const char* blank) {
  const bool plain = std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._-:@").find(char(letter)) != std::string_view::npos;
  });
  return plain && !name.empty() && !name.starts_with('-') ? name : blank;
}

/// Empty if the user seems to sit at this machine.
std::string tunnel_command(const Address& address) {
  const bool in_job = !variable("SLURM_JOB_ID").empty();
  // The client's address and port, then those that it reached. A job inherits it from the login.
  std::string ignored;
  std::string reached;
  std::string port;
  std::istringstream(variable("SSH_CONNECTION")) >> ignored >> ignored >> reached >> port;
  if (!in_job && reached.empty()) return {};

  const std::string user = word_or(variable("USER"), "USER");
  const std::string forward = fmt::format("ssh -N -L {}:{}", address.port, host_and_port(address));
  const std::string node =
      variable("SLURMD_NODENAME").empty() ? this_host() : variable("SLURMD_NODENAME");
  const std::string login = variable("SLURM_SUBMIT_HOST");
  const auto short_name = [](const std::string& host) { return split(host, '.').first; };
  if (in_job && short_name(login) != short_name(node)) {
    return fmt::format("{0} -J {1}@{2} {1}@{3}", forward, user, word_or(login, "LOGIN_NODE"),
                       word_or(node, "NODE"));
  }
  const std::string option = port.empty() || port == "22" ? "" : " -p " + word_or(port, "PORT");
  return fmt::format("{}{} {}@{}", forward, option, user,
                     word_or(reached.empty() ? node : reached, "HOST"));
}

}  // namespace

void log_invitation(Address address, const Tokens& tokens, const Gate& gate) {
  if (gate.tls) spdlog::info("TLS is on, with the fingerprint {}", address.fingerprint);
  const bool on_loopback = gate.public_address.empty();
  if (const std::string tunnel = tunnel_command(address); on_loopback && !tunnel.empty()) {
    spdlog::info("on your own machine, run: {}", tunnel);
    address.host = Address().host;
  }
  if (::isatty(STDERR_FILENO) == 0) {
    spdlog::info("the viewer is at {}; `oriel {}` prints a link with a token",
                 split(viewer_url(address), '#').first, on_loopback ? "status" : "token");
    return;
  }
  address.token = tokens.edit;
  spdlog::info("watch and edit: {}", viewer_url(address));
  address.token = tokens.view;
  spdlog::info("watch only:     {}", viewer_url(address));
}

}  // namespace oriel::server::web
