#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "protocol/address.hpp"
#include "protocol/file_descriptor.hpp"

namespace oriel {

/// Holds the user's token and running daemons: `$XDG_STATE_HOME/oriel`, by default
/// `~/.local/state/oriel`. It may be shared by all the hosts of a cluster.
std::filesystem::path state_directory();

/// Holds what can be made again: `$XDG_CACHE_HOME/oriel`, by default `~/.cache/oriel`. Empty
/// for a user with no home.
std::filesystem::path cache_directory();

/// The addresses, with edit tokens, of the user's daemons on this host that this process would
/// use: those of its own Slurm job, or else those of no job. Outside any job, those of no job, or
/// else those of any.
std::vector<Address> running_daemons();

/// The only one of `running_daemons()`. Throws `Error` if there is none (`disconnected`) or there
/// are several (`invalid_argument`).
Address find_daemon();

/// `given`; if that is empty, `ORIEL_ADDRESS`; if that is too, `find_daemon()`. An address without
/// a token gets that of the user's daemon on this host that listens there, if there is one.
Address resolve_address(std::string_view given);

/// Lets the user's clients find a daemon for as long as this object, and its process, live.
class DaemonListing {
 public:
  /// Throws `Error` if the state directory cannot be written.
  explicit DaemonListing(const Address& address);
  ~DaemonListing();
  DaemonListing(const DaemonListing&) = delete;
  DaemonListing& operator=(const DaemonListing&) = delete;

 private:
  std::filesystem::path path_;
  FileDescriptor locked_file_;
};

enum class IfExists : bool { keep, replace };

/// Makes a file appear whole, with mode 0600. The result holds a lock on it, which tells other
/// processes that the writer lives. Throws `Error`.
FileDescriptor write_private_file(const std::filesystem::path& path, std::string_view text,
                                  IfExists if_exists);

}  // namespace oriel
