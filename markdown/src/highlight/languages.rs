//! The tables for the lexer of programming languages.

use super::program::{Language, Region, comment, directive, string};
use crate::syntax::html::is_among;

pub fn find(name: &str) -> Option<&'static Language> {
    LANGUAGES.iter().find(|language| is_among(name, language.names))
}

const HASH: Region = comment("#", "");
const SLASHES: Region = comment("//", "");
const STARS: Region = comment("/*", "*/");
const TRIPLE_QUOTES: Region = string("\"\"\"", "\"\"\"");

/// The values in a configuration file, and the defaults for every language.
pub const VALUES: Language = Language {
    names: "",
    regions: &[HASH],
    quotes: "\"'",
    has_primes: false,
    ignores_case: false,
    has_sigils: false,
    has_keys: false,
    keywords: "",
    types: "",
    constants: "true false null",
};

static LANGUAGES: &[Language] = &[
    Language {
        names: "python py python3 pycon ipython snakemake cython easyconfig",
        regions: &[HASH, TRIPLE_QUOTES, string("'''", "'''")],
        keywords: "and as assert async await break class continue def del elif else except finally for from global \
            if import in is lambda nonlocal not or pass raise return try while with yield",
        types: "bool bytes dict float int list set str tuple",
        constants: "True False None self",
        ..VALUES
    },
    Language {
        names: "c h cpp c++ cxx cc hpp cuda cu hip opencl sycl",
        regions: &[SLASHES, STARS, directive("#")],
        keywords: "__device__ __global__ __host__ __shared__ break case catch class const constexpr continue default \
            delete do else enum extern for goto if inline namespace new operator private protected public restrict \
            return sizeof static struct switch template this throw try typedef typename union using virtual while",
        types: "auto bool char dim3 double float int int32_t int64_t long short signed size_t uint32_t uint64_t \
            unsigned void",
        constants: "true false NULL nullptr",
        ..VALUES
    },
    Language {
        names: "fortran f f77 f90 f95 f03 f08 fortranfixed",
        regions: &[directive("!$"), directive("!dir$"), comment("!", ""), directive("#")],
        ignores_case: true,
        keywords: "allocatable allocate call case close contains cycle deallocate dimension do else elseif end enddo \
            endif exit function if implicit include intent interface module none only open parameter pointer print \
            private program public read return select stop subroutine then type use where while write",
        types: "character complex double integer logical precision real",
        constants: "true false",
        ..VALUES
    },
    Language {
        names: "r rscript splus s",
        keywords: "break else for function if in library next repeat require return while",
        constants: "TRUE FALSE NULL NA NaN Inf",
        ..VALUES
    },
    Language {
        names: "julia jl julia-repl jlcon",
        regions: &[comment("#=", "=#"), HASH, TRIPLE_QUOTES],
        has_primes: true,
        keywords: "begin break catch const continue do else elseif end export finally for function global if import \
            in let local macro module mutable quote return struct try using where while",
        types: "Array Bool Dict Float32 Float64 Int Int32 Int64 Matrix String Vector",
        constants: "true false nothing missing",
        ..VALUES
    },
    Language {
        names: "matlab octave m",
        regions: &[comment("%{", "%}"), comment("%", "")],
        has_primes: true,
        keywords: "break case catch classdef continue else elseif end for function global if otherwise parfor return \
            spmd switch try while",
        ..VALUES
    },
    Language {
        names: "lua",
        regions: &[comment("--[[", "]]"), comment("--", ""), string("[[", "]]")],
        keywords: "and break do else elseif end for function if in local not or repeat return then until while",
        constants: "true false nil",
        ..VALUES
    },
    Language {
        names: "tcl modulefile",
        quotes: "\"",
        has_sigils: true,
        keywords: "append conflict else elseif expr for foreach global if module path prepend prereq proc puts return \
            set setenv switch unsetenv whatis while",
        ..VALUES
    },
    Language {
        names: "cmake",
        quotes: "\"",
        ignores_case: true,
        has_sigils: true,
        keywords: "else elseif endforeach endfunction endif endmacro foreach function if macro private public required",
        constants: "on off true false",
        ..VALUES
    },
    Language {
        names: "perl pl php",
        has_sigils: true,
        keywords: "die else elsif for foreach function if last my next our package print return sub unless use while",
        ..VALUES
    },
    Language {
        names: "powershell ps1 pwsh posh",
        ignores_case: true,
        has_sigils: true,
        keywords: "catch else elseif foreach function if param return try while",
        ..VALUES
    },
    Language {
        names: "ruby rb",
        keywords: "begin class def do else elsif end if module require rescue return unless when while yield",
        constants: "true false nil self",
        ..VALUES
    },
    Language {
        names: "rust rs",
        regions: &[SLASHES, STARS, directive("#[")],
        has_primes: true,
        keywords: "as async await break const continue crate dyn else enum fn for if impl in let loop match mod move \
            mut pub ref return self static struct trait type unsafe use where while",
        types: "Option Result Self String Vec bool char f32 f64 i32 i64 isize str u8 u32 u64 usize",
        constants: "true false None",
        ..VALUES
    },
    Language {
        names: "go golang",
        regions: &[SLASHES, STARS, string("`", "`")],
        keywords: "break case chan const continue default defer else for func go if import interface map package \
            range return select struct switch type var",
        types: "bool byte error float64 int int64 string",
        constants: "true false nil",
        ..VALUES
    },
    Language {
        names: "java scala kotlin groovy nextflow nf javascript js typescript ts",
        regions: &[SLASHES, STARS, TRIPLE_QUOTES, string("`", "`")],
        keywords: "async await break case catch class const continue def else export extends final for function if \
            implements import interface let new package private process public return static switch this throw try \
            val var while workflow",
        types: "String boolean double float int long void",
        ..VALUES
    },
    Language {
        names: "sql mysql postgresql psql sqlite",
        regions: &[comment("--", ""), STARS],
        ignores_case: true,
        keywords: "alter and as by create database delete drop from grant group in index insert into join key limit \
            not on or order primary select set table to update use values where",
        types: "char date float int integer text varchar",
        ..VALUES
    },
    Language { names: "json jsonc json5", regions: &[SLASHES, STARS], quotes: "\"", has_keys: true, ..VALUES },
];
