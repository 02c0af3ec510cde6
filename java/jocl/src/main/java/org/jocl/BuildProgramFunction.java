package org.jocl;

/** Called when a build, compilation or link has ended, well or not. */
public interface BuildProgramFunction {
  void function(cl_program program, Object user_data);
}
