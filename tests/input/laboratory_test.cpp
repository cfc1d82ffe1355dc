// Features in rows, sheets of samples, and the files of GEO, QIIME, featureCounts and MATLAB.

#include <matio.h>

#include <ranges>

#include "framework/core/random.hpp"
#include "tests/experiments/packing.hpp"
#include "tests/input/reading.hpp"

namespace pare::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

std::string turned_reading(const std::string& text) { return reading_of(text, {.transpose = true}); }

TEST(Transposed, AnnotationsAreNoSamples) {
  for (const char* text : {
           "gene,a,b\ng1,1,2\ng2,3,5\n",
           "a\tb\ng1\t1\t2\ng2\t3\t5\n",
           ",gene,a,b\n0,g1,1,2\n1,g2,3,5\n",
           "id,what,a,b,\ng1,,1,2,\ng2,\"a kinase, putative\",3,5,\n",
           "# Constructed from biom file\n#OTU ID\ta\tb\tlineage\ng1\t1.0\t2.0\tk__B; "
           "p__F\ng2\t3.0\t5.0\tk__A\n",
           "# Program:featureCounts; Command:\"featureCounts\" "
           "\"-a\"\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ta\tb\n"
           "g1\t1\t10\t20\t+\t11\t1\t2\ng2\t1;1\t30;50\t40;60\t-;-\t22\t3\t5\n",
       })
    EXPECT_EQ(turned_reading(text), "sample: 'a 'b | g1: 1 2 | g2: 3 5") << text;
  EXPECT_EQ(reading_of("gene,GC,a\ng1,0.4,2\n", {.transpose = true, .annotations = {"gc"}}),
            "sample: 'a | g1: 2");
  EXPECT_THAT(reading_of("gene,GC,a\ng1,0.4,2\n", {.transpose = true, .annotations = {"GX"}}),
              HasSubstr("annotations cannot be GX"));
}

TEST(Transposed, RowsMayRepeatOrHoldLabels) {
  EXPECT_EQ(turned_reading("a b\ng 1 2\ng 3 NA\n"), "sample: 'a 'b | g: 1 2 | g_2: 3 _");
  EXPECT_EQ(turned_reading("id,a,b\ny,ill,well\ng,1,2\nh,3,5\n"),
            "sample: 'a 'b | y: 'ill 'well | g: 1 2 | h: 3 5");
  EXPECT_EQ(turned_reading("y,ill,ill,well\ng,1,2,4\n"), "y: 'ill 'ill 'well | g: 1 2 4");
  EXPECT_EQ(turned_reading("id,a,b\nrs1,AA,AG\nrs2,CT,TT\n"), "sample: 'a 'b | rs1: 'AA 'AG | rs2: 'CT 'TT");
}

TEST(Transposed, AFaultNamesItsPlace) {
  EXPECT_THAT(turned_reading("id,a,b\ng,1,2\nh,3\ni,4,5\n"), HasSubstr("in.csv:3: the row has 2 cells"));
  EXPECT_THAT(turned_reading("id,a,b,c,d,e\ng,1,2,3,4,6\nh,3,x,5,6,7\n"),
              HasSubstr("in.csv, sample 2: column h holds numbers, but this cell is x"));
}

class Laboratory : public Workspace {
 protected:
  /// What `pare check` says of m.csv with the sheet s.csv.
  static std::string check(const std::string& table, const std::string& sheet,
                           const std::string& options = "") {
    write("m.csv", table);
    write("s.csv", sheet);
    const Finished done = pare("check m.csv --join s.csv --target y " + options);
    return done.out + done.err;
  }

  /// The data set of an experiment with those keys.
  static Dataset data_of(const std::string& keys) {
    return plan({"data={" + keys + ", task: regression}", "methods={m: {strategy: all}}", "model=ridge"})
        .datasets.front()
        .data;
  }

  /// Samples `first` and on, of which there are 30, in rows g1 and g2 after the annotation GC.
  static std::string genes(int first) {
    std::array<std::string, 3> lines{"gene,GC", "g1,0.4", "g2,0.6"};
    for (int i = first; i < first + 30; ++i) {
      lines[0] += fmt::format(",{:03}", i);
      lines[1] += fmt::format(",{}.50", i * i % 17);
      lines[2] += fmt::format(",{}", i % 7);
    }
    return fmt::format("{}\n{}\n{}\n", lines[0], lines[1], lines[2]);
  }

  /// For samples 0 to 59, backwards. The target is g1 + age + offset.
  static std::string sheet(int offset = 0) {
    std::string text = "age,id,y\n";
    for (int i = 59; i >= 0; --i)
      text += fmt::format("{},{:03},{}.5\n", i % 11, i, i * i % 17 + i % 11 + offset);
    return text;
  }
};

TEST_F(Laboratory, TransposedAndJoinedEqualsThePlainTable) {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const int samples = 30 + static_cast<int>(seed);
    const std::vector<int> numbers = random.permutation(4 * samples);
    std::string plain = "g0,g1,g2,sex,y\n";
    std::array<std::string, 4> lines{"gene", "g0", "g1", "g2"};
    std::vector<std::string> rows;
    for (int i = 0; i < samples; ++i) {
      const std::string id = std::string(i % 3, '0') + std::to_string(i / 3);  // 1, 01 and 001 differ
      lines[0] += "\t" + id;
      for (int j = 0; j < 3; ++j) {
        const int number = numbers[4 * i + j];
        const std::string cell = number % 9 == 0 ? "NA" : fmt::to_string(number / 8.0);
        lines[j + 1] += "\t" + cell;
        plain += cell + ",";
      }
      const std::string rest =
          fmt::format("{},{}.5\n", numbers[4 * i] % 2 == 0 ? "f" : "m", numbers[4 * i + 3]);
      plain += rest;
      rows.push_back(fmt::format("{},{}", id, rest));
    }
    write("p.csv", plain);
    write("m.tsv", fmt::to_string(fmt::join(lines, "\n")));
    write("s.csv",
          fmt::format("id,sex,y\nspare,x,0\n{}", fmt::join(pick(rows, random.permutation(samples)), "")));
    const Dataset wanted = data_of("path: p.csv, target: y");
    const Dataset got = data_of("path: m.tsv, transpose: true, join: s.csv, target: y");
    EXPECT_EQ(shown({.columns = got.features}), shown({.columns = wanted.features})) << seed;
    EXPECT_EQ(shown({.columns = got.targets}), shown({.columns = wanted.targets})) << seed;
  }
}

TEST_F(Laboratory, IdsThatDoNotMatchAreNamed) {
  EXPECT_THAT(check("id,g\n001,1\n1e5,2\n", "id,y\n1,0\n100000,1\n"),
              AllOf(HasSubstr("lacks 001, 1e5"), HasSubstr("unmatched ids are 1, 100000")));
  EXPECT_THAT(check("id,g\na,1\nb,2\n", "id,y\na,0\nb,1\nb,1\nb,0\n"), HasSubstr("s.csv repeats b\n"));
  EXPECT_THAT(check("id,a,b,a\ng,1,2,4\n", "id,y\na,0\nb,1\n", "--transpose"),
              HasSubstr("m.csv repeats a\n"));
  EXPECT_THAT(check("id,g\na,1\n,2\n", "id,y\na,0\n,1\n"), HasSubstr("m.csv has none on line 3"));
  EXPECT_THAT(check("id,y\na,1\nb,2\n", "id,y\na,0\nb,1\n"), HasSubstr("cannot add the column y"));
}

TEST_F(Laboratory, ATableTheWrongWayRoundIsSaidToBe) {
  EXPECT_THAT(check("id,a,b\ng,1,2\ng,3,4\n", "id,y\na,0\nb,1\n"), HasSubstr("transpose must be true"));
  EXPECT_THAT(check("id,g,h\na,1,2\nb,3,4\n", "id,y\na,0\nb,1\n", "--transpose"),
              HasSubstr("transpose must be false"));
  for (const char* text :
       {"id,a,b,c\ng,1,2,4\nh,3,4,1\ny,0,1,0\n", "id,a,b,c\ny,u,v,u\ng,1,2,4\nh,3,4,1\n"}) {
    write("m.csv", text);
    EXPECT_THAT(pare("check m.csv --target y").err, HasSubstr("transpose must be true")) << text;
  }
}

TEST_F(Laboratory, GenesAreNotTakenForIdsAndTheSheetIsNoPartOfTheSpectrum) {
  std::string table = genes(0) + "ID1,0.5";
  for (int i = 0; i < 30; ++i) table += fmt::format(",{}", i * i);
  write("m.csv", table + "\n__no_feature" + repeated(",1", 31));
  write("s.csv", sheet());
  const Dataset data =
      data_of("path: m.csv, transpose: true, annotations: GC, join: {path: s.csv, on: id}, target: y");
  EXPECT_EQ(fmt::to_string(fmt::join(data.features | std::views::transform(&Column::name), " ")),
            "g1 g2 ID1 age");
  EXPECT_EQ(data.spectrum, sequence(3));
}

TEST_F(Laboratory, TheLayoutCarriesOverToNewSamplesAndLaterRuns) {
  write("m.csv", genes(0));
  write("new.csv", genes(30));
  write("s.csv", sheet());
  write("e.yaml",
        "data: {path: m.csv, transpose: true, annotations: GC, join: {path: s.csv, on: id}, target: y}\n"
        "model: linear\nmethods: {m: {strategy: all}}\n");
  const auto first_answer = [] {
    const std::string out =
        pare("apply out new.csv --predict --with sample --join s.csv --set join.on=id").out;
    EXPECT_THAT(out.substr(out.find('\n')), StartsWith("\n030,"));
    return std::stod(out.substr(out.find("\n030,") + 5));
  };
  ASSERT_EQ(pare("run e.yaml --out out").status, 0);
  EXPECT_NEAR(first_answer(), 16.5 + 8, 1e-6);
  EXPECT_THAT(pare("apply out new.csv").err, HasSubstr("lacks 1 column: age. Training joined"));
  EXPECT_THAT(pare("apply out new.csv --join s.csv --set join.on=id").out,
              StartsWith("g1,g2,age\n16.50,2,8\n"));

  write("s.csv", sheet(100));
  ASSERT_EQ(pare("run experiment.yaml --out .", "cd out &&").status, 0);
  EXPECT_NEAR(first_answer(), 116.5 + 8, 1e-6) << "stored work outlived the sheet";

  write("other.csv", sheet(107));
  EXPECT_THAT(pare("run e.yaml --out a --set cv.test.file=new.csv").out, HasSubstr("60 rows, 3 features"));
  EXPECT_THAT(pare("run e.yaml --out b --set 'cv.test={file: new.csv, join: {path: other.csv, on: id}}'").out,
              ContainsRegex("m +7.000 "));
}

TEST_F(Laboratory, ATargetThatOnlyASheetHasBringsAdvice) {
  write("m.csv", genes(0));
  EXPECT_THAT(pare("check m.csv --target outcome").err, HasSubstr("set transpose. If a sheet"));
  EXPECT_THAT(pare("check m.csv --transpose --target outcome").err, HasSubstr("g2. If a sheet"));
}

TEST_F(Laboratory, NewSamplesMayRepeatAGeneAsTrainingDid) {
  write("m.csv", genes(0) + "g1,0.5" + repeated(",1,2,4", 10));
  write("new.csv", "gene,a\ng1,7\ng2,8\ng1,9\n");
  write("e.yaml",
        "data: {path: m.csv, transpose: true, annotations: GC, target: g2}\nmethods: {m: {strategy: all}}\n");
  ASSERT_EQ(pare("run e.yaml --out out --set data.task=regression").status, 0);
  EXPECT_EQ(pare("apply out new.csv --with sample").out, "sample,g1,g1\na,7,9\n");
}

TEST_F(Laboratory, ASeriesMatrixOffersWhatItSaysOfItsSamples) {
  const std::string preamble =
      "!Series_title\t\"A \"quoted\" study\"\n\n!Sample_title\t\"one\"\t\"two\"\t\"three\"\n"
      "!Sample_geo_accession\t\"GSM1\"\t\"GSM2\"\t\"GSM3\"\n!Sample_"
      "status\t\"Public\"\t\"Public\"\t\"Public\"\n"
      "!Sample_characteristics_ch1\t\"age: 41\"\t\"state: ill\"\t\"age: 57\"\n"
      "!Sample_characteristics_ch1\t\"state: well\"\t\"\"\t\"state: ill\"\n"
      "!series_matrix_table_begin\n\"ID_REF\"\t\"GSM1\"\t\"GSM2\"\t\"GSM3\"\n";
  const std::string end = "!series_matrix_table_end\n";
  write("g.txt.gz", compressed(preamble + "\"1_at\"\t1.5\tnull\t4\n" + end, "gzip"));
  const Table table = read_table("g.txt.gz");
  EXPECT_EQ(shown(table),
            "sample: 'GSM1 'GSM2 'GSM3 | 1_at: 1.5 _ 4 | age: 41 _ 57 | state: 'well 'ill 'ill | title: 'one "
            "'two 'three");
  const auto features = [&](const Roles& roles) {
    return shown({.columns = RoleAssignment(table, roles).finish().first.features});
  };
  EXPECT_EQ(features({.target = {"state"}}), "1_at: 1.5 _ 4");
  EXPECT_EQ(features({.target = {"state"}, .include = {"age"}}), "1_at: 1.5 _ 4 | age: 41 _ 57");

  write("m.csv", "gene,three,one\ng,1,2\n");
  write("g.txt", preamble + end);
  EXPECT_THAT(pare("relate m.csv --transpose --join g.txt").err,
              AllOf(HasSubstr("lacks three, one"), HasSubstr("column title has such an id")));
  EXPECT_THAT(pare("relate g.txt").err, HasSubstr("holds no values"));
  EXPECT_THAT(pare("relate m.csv --transpose --join g.txt --set join.on=title").err,
              HasSubstr("lacks 1 id of g.txt: two"));
}

TEST_F(Laboratory, TheOtherColumnsOfAMatrixOfTargetsAreNoFeatures) {
  mat_t* file = Mat_CreateVer("m.mat", nullptr, MAT_FT_MAT5);
  for (const auto& [name, columns] : {std::pair("Y", 3UL), std::pair("X", 2UL)}) {
    std::vector<double> values(40 * columns);
    for (int i = 0; i < size_of(values); ++i) values[i] = std::sin(i * i);
    matvar_t* variable = Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2,
                                       std::array<std::size_t, 2>{40, columns}.data(), values.data(), 0);
    Mat_VarWrite(file, variable, MAT_COMPRESSION_NONE);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  const Dataset data = data_of("path: m.mat, target: Y_3");
  EXPECT_EQ(fmt::to_string(fmt::join(data.features | std::views::transform(&Column::name), " ")), "X_1 X_2");
  EXPECT_EQ(data.targets.front().values[1], std::sin(81 * 81));
  EXPECT_EQ(data_of("path: m.mat, target: Y_1..Y_2").targets.size(), 2);
  EXPECT_THAT(pare("check m.mat --target Y").err, HasSubstr("such as Y_1"));
  ASSERT_EQ(pare("run e.yaml --out out --set 'data={path: m.mat, target: Y_3}' --set model=ridge --set "
                 "'methods={m: {strategy: all}}'")
                .status,
            0);
  EXPECT_THAT(pare("apply out m.mat --predict").err, HasSubstr("40 labelled rows"));
}

}  // namespace
}  // namespace pare::test
