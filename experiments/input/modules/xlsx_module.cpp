// Reads the parts of a workbook through liborcus's zip and XML layers. Its spreadsheet model is not used,
// since that silently drops the strings that a cell holds inline, as some writers store all of theirs.

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <orcus/sax_parser.hpp>
#include <orcus/zip_archive.hpp>
#include <orcus/zip_archive_stream.hpp>

#include <utility>
#include "experiments/input/modules/module.hpp"

namespace {

/// Reports elements without their namespaces, and gathers the text of values, less phonetic guides.
class XmlWalk : public orcus::sax_handler {
 public:
  using Listener = std::function<void(std::string_view element, XmlWalk&)>;

  XmlWalk(Listener opened, Listener closed) : opened_(std::move(opened)), closed_(std::move(closed)) {}

  /// Of the element that is being opened; empty if absent.
  std::string_view operator[](std::string_view name) const {
    const auto found = std::ranges::find(attributes_, name, &Attribute::first);
    return found == attributes_.end() ? "" : std::string_view(found->second);
  }
  /// The text since the last call.
  std::string take_text() { return std::exchange(text_, ""); }

  void attribute(const orcus::sax::parser_attribute& given) {
    attributes_.emplace_back(given.name, given.value);
  }
  void start_element(const orcus::sax::parser_element& element) {
    phonetic_ = phonetic_ || element.name == "rPh";
    in_value_ = !phonetic_ && (element.name == "t" || element.name == "v");
    if (opened_) opened_(element.name, *this);
    attributes_.clear();
  }
  void characters(std::string_view text, bool /*transient*/) { text_ += in_value_ ? text : ""; }
  void end_element(const orcus::sax::parser_element& element) {
    phonetic_ = phonetic_ && element.name != "rPh";
    in_value_ = false;
    if (closed_) closed_(element.name, *this);
  }

 private:
  using Attribute = std::pair<std::string, std::string>;

  Listener opened_;
  Listener closed_;
  std::vector<Attribute> attributes_;
  std::string text_;
  bool in_value_ = false;
  bool phonetic_ = false;
};

/// A template, since these two calls changed between versions of liborcus.
template <class Archive, class Walk>
void walk_part(const Archive& archive, const std::string& name, Walk walk) {
  std::vector<unsigned char> bytes;
  if constexpr (requires { archive.read_file_entry(name); }) {
    bytes = archive.read_file_entry(name);
  } else if (!archive.read_file_entry(name, bytes)) {
    throw std::runtime_error("it lacks the part " + name);
  }
  std::string_view xml(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  xml = xml.substr(0, xml.rfind('>') + 1);
  const std::string declared = xml.find("<?xml") < 4 ? "" : "<?xml version=\"1.0\"?>" + std::string(xml);
  if (!declared.empty()) xml = declared;
  if constexpr (std::is_constructible_v<orcus::sax_parser<Walk>, std::string_view, Walk&>) {
    orcus::sax_parser<Walk>(xml, walk).parse();
  } else {
    orcus::sax_parser<Walk>(xml.data(), xml.size(), walk).parse();
  }
}

template <class Number>
Number number_in(std::string_view text) {
  Number number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

/// Whether a number format has codes for days, years or hours outside its quotes, brackets and escapes.
bool formats_a_date(std::string_view code) {
  char closing = 0;
  for (const char letter : code) {
    if (closing != 0) {
      closing = closing == letter || closing == '\\' ? '\0' : closing;
    } else if (letter == '"' || letter == '[' || letter == '\\') {
      closing = letter == '[' ? ']' : letter;
    } else if (std::string_view("dDyYhH").find(letter) != std::string_view::npos) {
      return true;
    }
  }
  return false;
}

class Workbook {
 public:
  explicit Workbook(const char* path) : stream_(path), archive_(&stream_) {
    archive_.load();
    walk_part(archive_, "xl/_rels/workbook.xml.rels",
              XmlWalk(
                  [&](std::string_view /*element*/, XmlWalk& xml) {
                    const std::string part =
                        (std::filesystem::path("/xl") / xml["Target"]).lexically_normal().string().substr(1);
                    if (xml["Type"].ends_with("/worksheet")) parts_[std::string(xml["Id"])] = part;
                    if (xml["Type"].ends_with("/sharedStrings")) read_strings(part);
                    if (xml["Type"].ends_with("/styles")) read_styles(part);
                  },
                  {}));
  }

  void read(double most_cells, std::vector<pare::SheetText>& sheets) {
    walk_part(archive_, "xl/workbook.xml",
              XmlWalk(
                  [&](std::string_view element, XmlWalk& xml) {
                    if (xml["date1904"] == "1" || xml["date1904"] == "true") unix_epoch_ = 24107;
                    const auto part = parts_.find(std::string(xml["id"]));
                    if (element == "sheet" && part != parts_.end())
                      sheets.push_back({std::string(xml["name"]), text_of_sheet(part->second, most_cells)});
                  },
                  {}));
  }

 private:
  void read_strings(const std::string& part) {
    walk_part(archive_, part, XmlWalk({}, [&](std::string_view element, XmlWalk& xml) {
                if (element == "si") strings_.push_back(xml.take_text());
              }));
  }

  /// A date is stored as a number, and only its style tells.
  void read_styles(const std::string& part) {
    std::map<int, bool> custom;
    bool of_cells = false;
    walk_part(archive_, part,
              XmlWalk(
                  [&](std::string_view element, XmlWalk& xml) {
                    const int id = number_in<int>(xml["numFmtId"]);
                    const bool built_in = (id >= 14 && id <= 22) || (id >= 27 && id <= 36) ||
                                          (id >= 45 && id <= 47) || (id >= 50 && id <= 58);
                    if (element == "numFmt") custom[id] = formats_a_date(xml["formatCode"]);
                    if (element.ends_with("Xfs")) of_cells = element == "cellXfs";
                    if (element == "xf" && of_cells)
                      date_styles_.push_back(custom.contains(id) ? custom[id] : built_in);
                  },
                  {}));
  }

  std::string cell_text(const std::string& value, const std::string& type, std::size_t style) const {
    if (type == "b") return value == "1" ? "TRUE" : "FALSE";
    if (type.empty() || type == "n") {
      if (style >= date_styles_.size() || !date_styles_[style]) return value;
      const auto days = number_in<double>(value);
      if (std::abs(days) > 2e6) return value;
      const std::tm time = fmt::gmtime(static_cast<std::time_t>(std::llround((days - unix_epoch_) * 86400)));
      return days == std::floor(days) ? fmt::format("{:%Y-%m-%d}", time)
                                      : fmt::format("{:%Y-%m-%d %H:%M:%S}", time);
    }
    std::string quoted = "\"";
    for (const char letter : type == "s" ? strings_.at(number_in<std::size_t>(value)) : value) {
      quoted.append(letter == '"' ? 2 : 1, letter == '\n' || letter == '\r' ? ' ' : letter);
    }
    return quoted + '"';
  }

  std::string text_of_sheet(const std::string& part, double most_cells) const {
    constexpr std::size_t kMostRows = 1 << 20;
    constexpr std::size_t kMostColumns = 1 << 14;
    std::vector<std::pair<std::string, std::size_t>> lines;  // each with its number of cells
    std::size_t row = 0;
    std::size_t column = 0;
    std::size_t width = 0;
    std::string type;
    std::size_t style = 0;
    const auto opened = [&](std::string_view element, XmlWalk& xml) {
      const std::string_view place = xml["r"];
      if (element == "row")
        std::tie(row, column) = std::pair(place.empty() ? row + 1 : number_in<std::size_t>(place), 0);
      if (element != "c") return;
      column = place.empty() ? column + 1 : 0;
      for (const char letter : place.substr(0, place.find_first_of("0123456789")))
        column = 26 * column + letter - 'A' + 1;
      type = xml["t"];
      style = number_in<std::size_t>(xml["s"]);
    };
    const auto closed = [&](std::string_view element, XmlWalk& xml) {
      const std::string value = element == "c" ? xml.take_text() : "";
      if (value.empty()) return;
      width = std::max(width, column);
      if (row < std::max<std::size_t>(1, lines.size()) || row > kMostRows || column > kMostColumns)
        throw std::runtime_error("its rows are out of order");
      if (static_cast<double>(row * width) > most_cells)
        throw std::length_error(fmt::format("a sheet spans more than the limit of {:.0f} cells", most_cells));
      lines.resize(row);
      auto& [line, cells] = lines.back();
      if (column <= cells) throw std::runtime_error("its cells are out of order");
      line.append(column - std::max<std::size_t>(1, cells), '\t') += cell_text(value, type, style);
      cells = column;
    };
    walk_part(archive_, part, XmlWalk(opened, closed));
    std::string text;
    for (const auto& [line, cells] : lines)
      text.append(line).append(width - std::max<std::size_t>(1, cells), '\t') += '\n';
    return text;
  }

  orcus::zip_archive_stream_fd stream_;
  orcus::zip_archive archive_;
  std::map<std::string, std::string> parts_;  ///< of the sheets, by the id of their relation
  std::vector<std::string> strings_;
  std::vector<bool> date_styles_;
  double unix_epoch_ = 25569;
};

}  // namespace

void pare_read_xlsx(const char* path, double most_cells, std::vector<pare::SheetText>& sheets) {
  Workbook(path).read(most_cells, sheets);
}
