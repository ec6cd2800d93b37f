(* Parses arithmetic with combinators, compiles it to closures and runs those: calls to unknown functions. *)
structure Main =
struct
   type 'a parser = char list -> ('a * char list) option
   type code = word -> word

   infix 1 >>=
   infixr 0 ||

   fun return x : 'a parser = fn input => SOME (x, input)
   fun (p : 'a parser) >>= (f : 'a -> 'b parser) = fn input => case p input of NONE => NONE | SOME (x, rest) => f x rest
   fun (p : 'a parser) || q = fn input => case p input of NONE => q input | found => found
   fun satisfy test : char parser = fn c :: rest => if test c then SOME (c, rest) else NONE | [] => NONE
   fun literal c = satisfy (fn d => c = d)

   fun chain (operand : code parser, symbol, combine) =
      let
         fun more left =
            literal symbol >>= (fn _ => operand >>= (fn right => more (fn x => combine (left x, right x))))
            || return left
      in
         operand >>= more
      end

   fun sum input = chain (product, #"+", Word.+) input
   and product input = chain (atom, #"*", Word.* ) input
   and atom input =
      (literal #"x" >>= (fn _ => return (fn x => x))
       || satisfy Char.isDigit >>= (fn c => return (fn _ => Word.fromInt (ord c - ord #"0")))
       || literal #"(" >>= (fn _ => sum >>= (fn inner => literal #")" >>= (fn _ => return inner)))) input

   fun formula (0, seed) = if seed mod 3 = 0 then "x" else Int.toString (seed mod 10)
     | formula (depth, seed) =
          concat ["(", formula (depth - 1, seed + 1), if seed mod 2 = 0 then "+" else "*",
                  formula (depth - 1, seed + 4), "+", formula (0, seed), ")"]

   fun doit rounds =
      let
         val text = explode (formula (12, 1))
         fun repeat (0, _, x) = x
           | repeat (n, f, x) = repeat (n - 1, f, f x + 0w1)
         fun loop (0, x) = x
           | loop (k, x) = loop (k - 1, repeat (4, #1 (valOf (sum text)), x + Word.fromInt k))
      in
         print (Word.toString (loop (rounds, 0w1)) ^ "\n")
      end
end
