#include "protocol/discovery.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <pwd.h>
#include <sys/file.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <string>
#include <system_error>

#include "protocol/error.hpp"

namespace oriel {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kListingExtension = ".daemon";

/// A listing file has two lines: the address, and the Slurm job or nothing.
struct Listing {
  Address address;
  std::string job;
};

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path host_directory() {
  utsname system{};
  ::uname(&system);
  return state_directory() / "daemons" / system.nodename;
}

std::vector<fs::path> listing_files() {
  std::vector<fs::path> files;
  std::error_code no_directory;
  for (const auto& entry : fs::directory_iterator(host_directory(), no_directory)) {
    if (entry.path().extension() == kListingExtension) files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

/// The kernel drops a daemon's lock however it ends, and unlike its process id, a lock is never
/// handed on to a stranger.
bool is_stale(const fs::path& file) {
  const FileDescriptor opened(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  return !opened || ::flock(opened.get(), LOCK_SH | LOCK_NB) == 0;
}

std::vector<Listing> live_listings() {
  std::vector<Listing> listings;
  for (const fs::path& file : listing_files()) {
    std::ifstream lines(file);
    std::string address;
    std::string job;
    if (!is_stale(file) && std::getline(lines, address) && std::getline(lines, job)) {
      listings.push_back({parse_address(address), job});
    }
  }
  return listings;
}

/// Empty for a user with no home.
fs::path user_directory(const char* variable, const char* below_home) {
  // The XDG specification has a relative path ignored.
  if (const fs::path xdg = environment(variable); xdg.is_absolute()) return xdg / "oriel";
  fs::path home = environment("HOME");
  if (home.empty()) {
    const passwd* user = ::getpwuid(::getuid());
    if (user == nullptr) return {};
    home = user->pw_dir;
  }
  return home / below_home / "oriel";
}

}  // namespace

fs::path state_directory() {
  fs::path path = user_directory("XDG_STATE_HOME", ".local/state");
  if (path.empty()) throw Error(ErrorCode::io, "", "neither XDG_STATE_HOME nor HOME is set");
  return path;
}

fs::path cache_directory() { return user_directory("XDG_CACHE_HOME", ".cache"); }

std::vector<Address> running_daemons() {
  const std::string own_job = environment("SLURM_JOB_ID");
  std::vector<Address> same_job;
  std::vector<Address> others;
  for (const Listing& listing : live_listings()) {
    if (listing.job == own_job) {
      same_job.push_back(listing.address);
    } else if (listing.job.empty() || own_job.empty()) {
      others.push_back(listing.address);
    }
  }
  return same_job.empty() ? others : same_job;
}

Address find_daemon() {
  const std::vector<Address> daemons = running_daemons();
  if (daemons.empty()) {
    throw Error(ErrorCode::disconnected, "",
                "no daemon of yours is running on this host: start one with `oriel serve`, or "
                "give an address or ORIEL_ADDRESS");
  }
  if (daemons.size() > 1) {
    std::string places;
    for (const Address& daemon : daemons) {
      places += (places.empty() ? "" : ", ") + host_and_port(daemon);
    }
    throw Error(ErrorCode::invalid_argument, "address",
                fmt::format("several of your daemons are running on this host ({}): give one as "
                            "the address or in ORIEL_ADDRESS",
                            places));
  }
  return daemons.front();
}

Address resolve_address(std::string_view given) {
  const std::string text = given.empty() ? environment("ORIEL_ADDRESS") : std::string(given);
  if (text.empty()) return find_daemon();
  Address address = parse_address(text);
  if (!address.token.empty()) return address;
  for (const Listing& listing : live_listings()) {
    const bool same_host = address.host == listing.address.host || address.host == "localhost";
    if (!same_host || address.port != listing.address.port) continue;
    address.token = listing.address.token;
    if (address.fingerprint.empty()) address.fingerprint = listing.address.fingerprint;
  }
  return address;
}

DaemonListing::DaemonListing(const Address& address)
    : path_(host_directory() /
            fmt::format("{}-{}{}", ::getpid(), address.port, kListingExtension)) {
  std::error_code ignored;  // a folder that cannot be made is reported by the write
  fs::create_directories(path_.parent_path(), ignored);
  for (const fs::path& file : listing_files()) {
    if (is_stale(file)) fs::remove(file, ignored);
  }
  const std::string text = fmt::format("{}\n{}\n", to_string(address), environment("SLURM_JOB_ID"));
  locked_file_ = write_private_file(path_, text, IfExists::replace);
}

DaemonListing::~DaemonListing() { ::unlink(path_.c_str()); }

FileDescriptor write_private_file(const fs::path& path, std::string_view text, IfExists if_exists) {
  std::string temporary = path.string() + ".XXXXXX";
  FileDescriptor file(::mkostemp(temporary.data(), O_CLOEXEC));
  bool done = file && ::write(file.get(), text.data(), text.size()) == std::ssize(text);
  if (done) {
    ::flock(file.get(), LOCK_EX);  // where a file system has no locks, no listing counts as stale
    done = if_exists == IfExists::replace
               ? ::rename(temporary.c_str(), path.c_str()) == 0
               : ::link(temporary.c_str(), path.c_str()) == 0 || errno == EEXIST;
  }
  const std::error_code cause(errno, std::generic_category());
  if (file) ::unlink(temporary.c_str());
  if (!done) {
    throw Error(ErrorCode::io, "",
                fmt::format("cannot write {}: {}", path.string(), cause.message()));
  }
  return file;
}

}  // namespace oriel
