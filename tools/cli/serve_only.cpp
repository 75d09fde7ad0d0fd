// Stands in for the command until the client library builds.
#include <CLI/CLI.hpp>

#include "server/server.hpp"

int main(int argc, char** argv) try {
  oriel::ServeOptions options;
  CLI::App app;
  CLI::App& serve = *app.add_subcommand("serve");
  serve.add_option("--listen", options.listen);
  serve.add_option("--device", options.device);
  serve.add_option("--address-file", options.address_file);
  serve.add_option("--token-file", options.token_file);
  serve.add_flag("--private", options.is_private);
  CLI11_PARSE(app, argc, argv);
  oriel::serve(options);
} catch (const std::exception& error) {
  std::fprintf(stderr, "oriel: %s\n", error.what());
  return 1;
}
