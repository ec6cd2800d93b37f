(* Writes x86-64 assembly for the GNU assembler.

   An integer n is the word 2n + 1; anything else points just past a header (see runtime.c). A function
   takes its closure in rdi and its argument in rsi, and every expression leaves its value in rax.
   Nothing else is kept in a register, so a tail call just leaves the frame and jumps. *)

functor AssemblyFn (Output : sig val line : string list -> unit end) : sig val program : Flat.program -> unit end =
  struct
    open Flat

    fun number n = if n < 0 then "-" ^ Int.toString (0 - n) else Int.toString n
    fun emit (mnemonic, operands) = Output.line ["\t", mnemonic, " ", String.concatWith ", " operands]
    fun define label = Output.line [label, ":"]

    val labels = ref 0
    fun newLabel () = (labels := !labels + 1; ".L" ^ number (!labels))
    fun codeLabel f = "function" ^ number f
    fun stringLabel i = "string" ^ number i

    fun offset (bytes, base) = concat [number bytes, "(", base, ")"]
    fun field (base, i) = offset (8 * i, base)
    fun slot i = offset (~8 * (i + 1), "%rbp")
    fun static label = label ^ "(%rip)"
    fun move (from, to) = emit ("movq", [from, to])

    fun address (Slot i) = slot i
      | address (Global i) = static ("globals+" ^ number (8 * i))
      | address _ = raise Fail "only slots and globals have addresses"

    fun load (Int n, register) = move ("$2*" ^ number n ^ "+1", register)
      | load (String i, register) = emit ("leaq", [static (stringLabel i), register])
      | load (Code f, register) = emit ("leaq", [static (codeLabel f), register])
      | load (Captured i, register) = (move (slot 0, register); move (field (register, i), register))
      | load (place, register) = move (address place, register)

    fun call (symbol, arguments) =
      ( app (fn (i, argument) => load (argument, List.nth (["%rdi", "%rsi", "%rdx"], i))) (Lists.numbered arguments)
      ; emit ("call", ["mini_" ^ symbol]) )

    fun allocate (place, fields) = (call ("record", [Int (length fields)]); move ("%rax", address place))

    fun fill (place, fields) =
      ( load (place, "%rax")
      ; app (fn (i, value) => (load (value, "%rcx"); move ("%rcx", field ("%rax", i)))) (Lists.numbered fields) )

    (* The handlers form a chain through the frames: each link holds the previous one, a frame and a label. *)
    val handlers = static "handlers"

    fun pushHandler (link, label) =
      ( move (handlers, "%rax"); move ("%rax", slot link)
      ; move ("%rbp", slot (link + 1))
      ; emit ("leaq", [static label, "%rax"]); move ("%rax", slot (link + 2))
      ; emit ("leaq", [slot link, "%rax"]); move ("%rax", handlers) )

    fun popHandler link = (move (slot link, "%rcx"); move ("%rcx", handlers))

    fun throw () =
      ( move ("%rax", "%rdi")
      ; move (handlers, "%rcx")
      ; emit ("testq", ["%rcx", "%rcx"]); emit ("jz", ["uncaught"])
      ; move (field ("%rcx", ~1), "%rbp")
      ; emit ("jmp", ["*" ^ field ("%rcx", ~2)]) )

    fun function {label, slots, body} =
      let
        (* An even number of slots keeps the stack aligned for C. *)
        fun resetStack () = emit ("leaq", [slot (slots + slots mod 2 - 1), "%rsp"])

        fun exp isTail e =
          case e of
            Operand value => load (value, "%rax")
          | Set (place, first, rest) => (exp false first; move ("%rax", address place); exp isTail rest)
          | Blocks (blocks, rest) => (app allocate blocks; app fill blocks; exp isTail rest)
          | Select (record, i) => (exp false record; move (field ("%rax", i), "%rax"))
          | Call primitive => call primitive
          | Raise e => (exp false e; throw ())
          | Apply (closure, argument) =>
              ( load (closure, "%rdi"); load (argument, "%rsi")
              ; if isTail then (emit ("leave", []); emit ("jmp", ["*(%rdi)"])) else emit ("call", ["*(%rdi)"]) )
          | If (condition, yes, no) =>
              branch (fn other => (test other condition; exp isTail yes), fn () => exp isTail no)
          | Handle {link, body, caught, handler} =>
              branch ( fn other => (pushHandler (link, other); exp false body; popHandler link)
                     , fn () => (resetStack (); popHandler link; move ("%rax", address caught); exp isTail handler) )

        (* Two pieces of code that join. The first is given the second's label. *)
        and branch (first, second) =
          let val (other, join) = (newLabel (), newLabel ())
          in first other; emit ("jmp", [join]); define other; second (); define join end

        and test failure (All tests) = app (test failure) tests
          | test failure (IsBlock e) = (exp false e; emit ("testb", ["$1", "%al"]); emit ("jnz", [failure]))
          | test failure (Same (e, value)) =
              (exp false e; load (value, "%rcx"); emit ("cmpq", ["%rcx", "%rax"]); emit ("jne", [failure]))
      in
        define (codeLabel label);
        emit ("pushq", ["%rbp"]); move ("%rsp", "%rbp"); resetStack ();
        move ("%rdi", slot 0); move ("%rsi", slot 1);
        exp true body;
        emit ("leave", []); emit ("ret", [])
      end

    fun string (i, text) =
      ( emit (".balign", ["8"])
      ; emit (".quad", [number (4 * size text + 1)])
      ; define (stringLabel i)
      ; emit (".byte", map (number o ord) (explode text) @ ["0"]) )

    fun program {functions, globals, strings} =
      ( emit (".text", [])
      ; emit (".globl", ["mini_main"])
      ; define "uncaught"; call ("uncaught", [])
      ; define "mini_main"
      ; app function functions
      ; emit (".section", [".rodata"])
      ; app string (Lists.numbered strings)
      ; emit (".bss", [])
      ; emit (".balign", ["8"])
      ; define "handlers"; emit (".zero", ["8"])
      ; define "globals"; emit (".zero", [number (8 * globals)])
      ; emit (".section", [".note.GNU-stack", "\"\"", "@progbits"]) )
  end
