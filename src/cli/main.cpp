// The fusefft command. docs/cli.md is its manual.
#include <cstdio>
#include <new>

#include <CLI/CLI.hpp>
#include <fusefft/fusefft.hpp>

#include "cli/cache.hpp"
#include "cli/parse.hpp"
#include "cli/run_program.hpp"
#include "cli/signals/convolve.hpp"
#include "cli/signals/spectrogram.hpp"
#include "cli/transform_file.hpp"
#include "support/text.hpp"

namespace fusefft::cli {
namespace {

const std::map<std::string, Device> devices_by_name{
    {"auto", Device::automatic}, {"cuda", Device::cuda}, {"cpu", Device::cpu}};

/// An option that takes one of the names of `choices`.
template <class Value>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Value& value,
                        const std::map<std::string, Value>& choices, const std::string& help) {
  return command
      .add_option_function<std::string>(
          name, [&](const std::string& chosen) { value = choices.at(chosen); }, help)
      ->check(CLI::IsMember(choices));
}

void add_device(CLI::App& command, Device& device) {
  add_choice(command, "--device", device, devices_by_name, "auto, the default, is the GPU if there is one");
}

CLI::Option* add_gpu(CLI::App& command, std::string& gpu) {
  return command.add_option("--gpu", gpu,
                            formatted("Plan for a GPU that need not be here: {}", joined(known_gpus(), ", ")));
}

void add_transform(CLI::App& app, const std::string& name, Kind kind, Direction direction, const std::string& help) {
  const auto request = std::make_shared<FileRequest>();
  CLI::App& command = *app.add_subcommand(name, help);
  command.add_option("IN", request->input, "A .npy file of numbers")->required();
  command.add_option("-o,--output", request->output, "The .npy file to write")->required();
  command.add_option("--axes", request->axes, "The axes to transform, as in 0,2 or -1; by default all")
      ->delimiter(',')
      ->allow_extra_args(false);
  if (kind == Kind::complex_to_real) {
    command.add_option("--length", request->length, "Of the result's last transformed axis; by default 2 * (bins - 1)");
  }
  add_device(command, request->device);
  command.callback([=] { transform_file(*request, kind, direction); });
}

void add_convolve(CLI::App& app) {
  static const std::map<std::string, Mode> modes{{"full", Mode::full}, {"same", Mode::same}, {"valid", Mode::valid}};
  const auto request = std::make_shared<ConvolveRequest>();
  CLI::App& command = *app.add_subcommand("convolve", "As scipy.signal.fftconvolve, on arrays or audio");
  command.add_option("SIGNAL", request->signal, "A .npy or audio file, of any length along its first axis")->required();
  command.add_option("FILTER", request->filter, "A .npy or audio file")->required();
  command.add_option("-o,--output", request->output, "The .npy, .wav, .caf or .flac file to write")->required();
  add_choice(command, "--mode", request->mode, modes, "By default full");
  command.add_flag("--correlate", request->correlates, "As scipy.signal.correlate");
  add_device(command, request->device);
  command.callback([=] { convolve_files(*request); });
}

void add_spectrogram(CLI::App& app) {
  const auto request = std::make_shared<SpectrogramRequest>();
  CLI::App& command = *app.add_subcommand("spectrogram", "Draw the spectrum of audio against time");
  command.add_option("AUDIO", request->input, "An audio file, of any length")->required();
  command.add_option("-o,--output", request->output, "The .png file to write")->required();
  command.add_option("--window", request->window, "In samples")->check(CLI::Range(16, 65536))->capture_default_str();
  command.add_option("--range", request->decibels, "Of the colours, in decibels")
      ->check(CLI::Range(1.0, 400.0))
      ->capture_default_str();
  add_device(command, request->device);
  command.callback([=] { draw_spectrogram(*request); });
}

void add_explain(CLI::App& app) {
  struct Request {
    std::string lengths;
    Kind kind = Kind::complex_to_complex;
    Precision precision = Precision::float32;
    std::int64_t batch = 1;
    Options options;
    std::string gpu;
  };
  const auto request = std::make_shared<Request>();
  CLI::App& command = *app.add_subcommand("explain", "Print the passes, radices and trips to memory of a transform");
  command.add_option("LENGTHS", request->lengths, "As in 384x384")->required();
  add_choice(command, "--kind", request->kind, kinds_by_name, "By default c2c");
  add_choice(command, "--precision", request->precision, precisions_by_name, "By default f32");
  command.add_option("--batch", request->batch, "By default 1");
  CLI::Option* device = add_choice(command, "--device", request->options.device, devices_by_name, "By default auto");
  add_gpu(command, request->gpu)->excludes(device);
  command.callback([=] {
    const Problem problem =
        Problem::packed(request->kind, request->precision, parse_lengths(request->lengths), request->batch);
    print("{}\n", explain(problem, request->options, request->gpu));
  });
}

void add_cache(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("cache", "Fill, measure or empty the cache of compiled kernels");
  command.require_subcommand(1);
  const auto request = std::make_shared<std::pair<std::filesystem::path, std::string>>();
  CLI::App& warm = *command.add_subcommand("warm", "Compile the kernels of some shapes ahead of time");
  warm.add_option("SHAPES", request->first, "Rows of label, kind, precision, dimensions, batch and layout")->required();
  add_gpu(warm, request->second);
  warm.callback([=] { warm_cache_for(request->first, request->second); });
  command.add_subcommand("info", "Print its folder and its size")->callback(print_cache_info);
  command.add_subcommand("clear", "Remove its entries")->callback(empty_cache);
}

void add_doctor(CLI::App& app) {
  app.add_subcommand("doctor", "Say what was found on this machine, and what is missing")->callback([] {
    print("FuseFFT {}\n", version());
    for (const Finding& finding : diagnose()) {
      print("{:<8} {}: {}\n", finding.usable ? "found" : "missing", finding.subject, finding.detail);
    }
    print("Transforms run on the {} by default.\n", default_device() == Device::cuda ? "GPU" : "CPU");
  });
}

void add_run(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("run", "Run a cuFFT program on FuseFFT: fusefft run -- COMMAND...");
  command.prefix_command()->callback([&command] {
    if (command.remaining().empty()) throw CLI::RequiredError("COMMAND");
    throw CLI::RuntimeError(run_on_drop_in(command.remaining()));
  });
}

}  // namespace
}  // namespace fusefft::cli

int main(int count, char** words) try {
  using namespace fusefft;
  // The words after -- are another program's, and CLI11 would still read some as ours.
  const std::vector<std::string> all(words, words + count);
  if (count > 3 && all[1] == "run" && all[2] == "--") return cli::run_on_drop_in({all.begin() + 3, all.end()});

  CLI::App app("Transforms and convolves files, explains plans, and runs cuFFT programs on FuseFFT.", "fusefft");
  app.set_version_flag("--version", std::string(version()));
  app.require_subcommand(1);
  cli::add_transform(app, "fft", Kind::complex_to_complex, Direction::forward, "As numpy.fft.fftn");
  cli::add_transform(app, "ifft", Kind::complex_to_complex, Direction::inverse, "As numpy.fft.ifftn");
  cli::add_transform(app, "rfft", Kind::real_to_complex, Direction::forward, "As numpy.fft.rfftn");
  cli::add_transform(app, "irfft", Kind::complex_to_real, Direction::inverse, "As numpy.fft.irfftn");
  cli::add_convolve(app);
  cli::add_spectrogram(app);
  cli::add_explain(app);
  cli::add_cache(app);
  cli::add_doctor(app);
  cli::add_run(app);
  CLI11_PARSE(app, count, words);
  return 0;
} catch (const std::bad_alloc&) {
  std::fputs("fusefft: the host is out of memory. Transform less at a time.\n", stderr);
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "fusefft: %s\n", error.what());
  return 1;
}
