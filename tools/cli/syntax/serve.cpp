// `serve` and `replay`.
#include <CLI/CLI.hpp>

#include "protocol/limit_table.hpp"
#include "tools/cli/syntax/syntax.hpp"
#include "tools/cli/window.hpp"

namespace oriel::cli {
namespace {

void add_access_flags(CLI::App& command, ServeOptions& options) {
  const auto read_mode = [&options](const std::string& mode) {
    options.tls = mode == "on" ? TlsMode::on : mode == "off" ? TlsMode::off : TlsMode::automatic;
  };
  command
      .add_option_function<std::string>("--tls", read_mode,
                                        "By default auto: required of all but loopback's peers")
      ->check(CLI::IsMember({"auto", "on", "off"}))
      ->type_name("MODE");
  command
      .add_option("--certificate", options.certificate, "Your own, as PEM; by default one is made")
      ->type_name("FILE");
  command.add_option("--key", options.key, "Its private key, if that is in another file")
      ->type_name("FILE");
  add_repeatable(command, "--allow-host", "NAME", options.allowed_hosts,
                 "A name that browsers use without TLS; repeatable");
}

void add_daemon_flags(CLI::App& command, ServeOptions& options, bool& window) {
  command
      .add_option("--listen", options.listen,
                  "By default 127.0.0.1:7411, or a free port. Port 0 picks one")
      ->type_name("[HOST:]PORT");
  add_device(command, options.device);
  command.add_flag("--window", window, "Show the scene in a window; closing it stops the daemon");
  command
      .add_option("--address-file", options.address_file, "Write the addresses there once ready")
      ->type_name("FILE");
  command.add_option("--token-file", options.token_file, "Holds the edit token; made if missing")
      ->type_name("FILE");
  add_access_flags(command, options);
  command.add_flag("--private", options.is_private,
                   "For a parent process: print the addresses, and stop when stdin ends");
  add_repeatable(command, "--limit", "NAME=VALUE", options.limits,
                 "Change one of the limits below; repeatable");
  command.footer("Limits:\n" + limits_help() + "\n" + command.get_footer());
}

}  // namespace

void add_serve(CLI::App& app, ServeOptions& options, bool& window) {
  CLI::App& command =
      add_command(app, "serve", "Run a render daemon until Ctrl-C or SIGTERM",
                  {"oriel serve", "oriel serve --listen 8000 --record runs",
                   "oriel serve --listen 127.0.0.1:0 --device gpu --address-file oriel.json"},
                  [&] { window ? serve_with_window(options) : serve(options); });
  add_daemon_flags(command, options, window);
  command.add_option("--record", options.record, "Record each scene to DIR/SCENE.oriel")
      ->type_name("DIR");
  command
      .add_option("--follow", options.follow, "Be a replica of that daemon, with its edit token")
      ->type_name("ADDRESS");
}

void add_replay(CLI::App& app, ServeOptions& options, bool& window) {
  CLI::App& command = add_command(
      app, "replay", "Serve a recording, in which each viewer has a timeline of their own",
      {"oriel replay run.oriel", "oriel replay run.oriel --window"},
      [&] { window ? serve_with_window(options) : serve(options); });
  require_file(*command.add_option("FILE", options.replay, "A .oriel file"));
  add_daemon_flags(command, options, window);
}

}  // namespace oriel::cli
