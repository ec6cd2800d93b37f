(* test flags: -default-ann 'allowSuccessorML true' -default-ann 'nonexhaustiveExnMatch ignore' *)
fun tiny (0w0 : Word1.word) = 0 | tiny 0w1 = 1
fun lists [] = 0 | lists [_] = 1 | lists (op :: (_, _ :: _)) = 2
fun choice (LESS | EQUAL, _) = 0 | choice (GREATER, true | false) = 1
fun exns Div = 0
val caught = 1 div 0 handle Div => 0
functor F (datatype t = A | B) = struct fun f A = 0 | f B = 1 end
structure S = F (datatype t = A | B)
(* Only this one is redundant. *)
fun last (true, _) = 0 | last (_, true) = 1 | last (false, false) = 2 | last _ = 3
