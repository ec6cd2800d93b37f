(* Compiles the files named on the command line, as one program, to assembly on standard output. *)

structure Assembly =
  AssemblyFn (struct fun line pieces = TextIO.output (TextIO.stdOut, concat (pieces @ ["\n"])) end)

fun parse file =
  let
    val input = TextIO.openIn file
    val text = TextIO.inputAll input
  in
    TextIO.closeIn input;
    Parser.program (Lexer.tokens (file, text))
  end

val compile = Assembly.program o Closures.convert o Modules.program o Lists.concatMap parse

val () =
  compile (CommandLine.arguments ())
  handle Error.At ({file, line}, message) =>
    ( TextIO.output (TextIO.stdErr, concat [file, ":", Int.toString line, ": ", message, "\n"])
    ; OS.Process.exit OS.Process.failure )
