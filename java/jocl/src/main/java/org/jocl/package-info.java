/**
 * JOCL's API: OpenCL as C has it. Start at {@link org.jocl.CL}; {@link org.jocl.CleatBridge} leads
 * to the rest of Cleat.
 *
 * <p>As in C, any pointer, handle or array may be null. JOCL's types and functions say nothing
 * about nullness, because saying it would break Kotlin sources that compile against JOCL.
 */
package org.jocl;
